// Each writes its tag to the start of the destination.

using AesX.Hazmat;
using AesX.Modes;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Macs;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Contenders;

internal sealed class AesXCmacContender(ModeEngine engine, byte[] key) : IContender
{
    private readonly Cmac _cmac = new(engine, key);

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        _cmac.AppendData(source);
        _cmac.GetHashAndReset(destination);
    }

    public void Dispose() => _cmac.Dispose();
}

internal sealed class BouncyCastleCmacContender : IContender
{
    private readonly CMac _cmac = new(AesUtilities.CreateEngine());

    public BouncyCastleCmacContender(byte[] key) => _cmac.Init(new KeyParameter(key));

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        _cmac.BlockUpdate(source);
        _cmac.DoFinal(destination);
    }

    public void Dispose()
    {
    }
}

internal sealed class OpenSslCmacContender : IContender
{
    private readonly nint _context = OpenSsl.NewCmac();

    public OpenSslCmacContender(byte[] key) => OpenSsl.Check(OpenSsl.InitializeCmac(_context, key, key.Length, OpenSsl.GetCipher($"aes-{8 * key.Length}-cbc"), 0));

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        OpenSsl.Check(OpenSsl.InitializeCmac(_context, default, 0, 0, 0));
        OpenSsl.Check(OpenSsl.UpdateCmac(_context, source, source.Count));
        OpenSsl.Check(OpenSsl.FinishCmac(_context, destination, out _));
    }

    public void Dispose() => OpenSsl.FreeCmac(_context);
}
