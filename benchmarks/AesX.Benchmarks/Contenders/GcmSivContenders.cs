// Encryption under one nonce. The tag is the counter, so equal ciphertexts show equal tags.

using AesX.Modes;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Contenders;

internal sealed class AesXGcmSivContender(ModeEngine engine, byte[] key, byte[] nonce) : IContender
{
    private readonly GcmSivCipher _cipher = new(engine.Gcm, key);
    private readonly byte[] _tag = new byte[16];

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) => _cipher.Encrypt(nonce, source, destination, _tag);

    public void Dispose() => _cipher.Dispose();
}

/// <summary>It writes the tag after the ciphertext, so it pays for a copy.</summary>
internal sealed class BouncyCastleGcmSivContender(byte[] key, byte[] nonce) : IContender
{
    private readonly GcmSivBlockCipher _cipher = new();
    private readonly AeadParameters _parameters = new(new KeyParameter(key), 128, nonce);
    private byte[] _message = [];

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        Array.Resize(ref _message, source.Count + 16);
        _cipher.Init(true, _parameters);
        _cipher.DoFinal(_message, _cipher.ProcessBytes(source.Array, source.Offset, source.Count, _message, 0));
        _message.AsSpan(0, source.Count).CopyTo(destination);
    }

    public void Dispose()
    {
    }
}

internal sealed class OpenSslGcmSivContender : IContender
{
    private readonly nint _context = OpenSsl.NewContext();
    private readonly byte[] _nonce;

    public OpenSslGcmSivContender(byte[] key, byte[] nonce)
    {
        _nonce = nonce;
        OpenSsl.Check(OpenSsl.Initialize(_context, OpenSsl.GetCipher($"aes-{8 * key.Length}-gcm-siv"), 0, key, nonce, 1));
    }

    public static string? Missing => OpenSsl.Missing ?? (OpenSsl.GetCipher("aes-256-gcm-siv") == 0 ? "OpenSSL has GCM-SIV only from version 3.2." : null);

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        OpenSsl.Check(OpenSsl.Initialize(_context, 0, 0, default, _nonce, 1));
        OpenSsl.Check(OpenSsl.Update(_context, destination, out _, source, source.Count));
        OpenSsl.Check(OpenSsl.Finish(_context, destination, out _));
    }

    public void Dispose() => OpenSsl.FreeContext(_context);
}
