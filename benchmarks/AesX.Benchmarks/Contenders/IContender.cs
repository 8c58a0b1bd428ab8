namespace AesX.Benchmarks.Contenders;

/// <summary>A mode and a direction, without padding.</summary>
public enum Work
{
    Ctr,
    EcbEncrypt,
    EcbDecrypt,
    CbcEncrypt,
    CbcDecrypt,
}

internal static class Works
{
    /// <summary>As results name it.</summary>
    public static string Name(this Work work, int keyBits) =>
        work == Work.Ctr ? $"AES-{keyBits}-CTR" : $"AES-{keyBits}-{work.ToString()[..3].ToUpperInvariant()} {work.ToString()[3..].ToLowerInvariant()}ion";
}

/// <summary>
/// One library's fastest way to do some work under a key that is already expanded. Only the first call must
/// start from the IV: a peer may then carry on with its stream, which spares it a reset that AesX pays for.
/// </summary>
internal interface IContender : IDisposable
{
    void Run(ArraySegment<byte> source, ArraySegment<byte> destination);
}
