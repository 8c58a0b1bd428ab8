namespace AesX.Benchmarks.Contenders;

internal sealed class OpenSslContender : IContender
{
    private readonly nint _context = OpenSsl.NewContext();

    public OpenSslContender(Work work, byte[] key, byte[] iv)
    {
        nint cipher = OpenSsl.GetCipher($"aes-{8 * key.Length}-{work.ToString()[..3]}");
        OpenSsl.Check(OpenSsl.Initialize(_context, cipher, 0, key, iv, work is Work.EcbDecrypt or Work.CbcDecrypt ? 0 : 1));
        OpenSsl.Check(OpenSsl.SetPadding(_context, 0));
    }

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) =>
        OpenSsl.Check(OpenSsl.Update(_context, destination, out _, source, source.Count));

    public void Dispose() => OpenSsl.FreeContext(_context);
}
