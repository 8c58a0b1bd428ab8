using AesX.Backends;
using AesX.Dispatch;

namespace AesX.Testing;

/// <summary>Every back end that this process can run, from the library's own registry.</summary>
internal static class BackendList
{
    /// <summary>
    /// Every cipher with the fastest GHASH, and every GHASH with the ciphers that may be stitched to one or that lack the
    /// instructions for the fastest.
    /// </summary>
    public static IEnumerable<GcmEngine> Gcm =>
        from cipher in Engines.All(BlockSizes.Aes)
        from engine in cipher.SupportedGcm().Where((engine, index) => index == 0 || IsWorthPairing(engine))
        select engine;

    private static bool IsWorthPairing(GcmEngine engine) => engine.Name.Split('+', '-') switch
    {
        ["portable", "64", ..] or ["permute", "128", "permute"] => true,
        ["x86" or "arm", .., "portable"] or ["x86", .., "pclmul", _] => true,
        _ => false,
    };
}
