using System.Security.Cryptography;
using AesX.Benchmarks.Harness;
using AesX.Modes;

namespace AesX.Benchmarks.Contenders;

public enum GcmWork
{
    Encrypt,
    Decrypt,

    /// <summary>Expands a key, encrypts, and disposes it.</summary>
    NewKey,
}

/// <summary>What the GCM contenders share. Decryption reads a real message in place of the source.</summary>
internal sealed class GcmInputs
{
    private readonly byte[] _expectedTag = new byte[16];

    public GcmInputs(GcmWork work, int bytes, int keyBits = 256)
    {
        Work = work;
        Key = Race.RandomBytes(keyBits / 8);
        Ciphertext = new byte[bytes];
        using var gcm = new GcmCipher(Key);
        gcm.Encrypt(Nonce, Race.RandomBytes(bytes), Ciphertext, _expectedTag);
        Tag = work == GcmWork.Decrypt ? [.. _expectedTag] : new byte[_expectedTag.Length];
    }

    public GcmWork Work { get; }

    public byte[] Key { get; }

    public byte[] Nonce { get; } = Race.RandomBytes(12);

    public byte[] Ciphertext { get; }

    /// <summary>Written by encryption, and read by decryption.</summary>
    public byte[] Tag { get; }

    /// <summary>After a contender's first call.</summary>
    public void CheckTag()
    {
        if (!Tag.SequenceEqual(_expectedTag))
        {
            throw new InvalidOperationException("The tags disagree.");
        }
    }
}

internal sealed class AesXGcmContender : IContender
{
    private readonly GcmInputs _inputs;
    private readonly GcmCipher _cipher;

    public AesXGcmContender(GcmInputs inputs, ModeEngine? engine = null)
    {
        (_inputs, _cipher) = (inputs, new GcmCipher((engine ?? Engines.Aes).Gcm, inputs.Key, inputs.Tag.Length));
        ProcessorClass.Confirm(_cipher.Backend);
    }

    public string Backend => _cipher.Backend;

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        using GcmCipher? fresh = _inputs.Work == GcmWork.NewKey ? new GcmCipher(_inputs.Key) : null;
        if (_inputs.Work == GcmWork.Decrypt)
        {
            _cipher.Decrypt(_inputs.Nonce, _inputs.Ciphertext, _inputs.Tag, destination);
        }
        else
        {
            (fresh ?? _cipher).Encrypt(_inputs.Nonce, source, destination, _inputs.Tag);
        }
    }

    public void Dispose() => _cipher.Dispose();
}

internal sealed class DotNetGcmContender(GcmInputs inputs) : IContender
{
    private readonly AesGcm _cipher = new(inputs.Key, inputs.Tag.Length);

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        using AesGcm? fresh = inputs.Work == GcmWork.NewKey ? new AesGcm(inputs.Key, inputs.Tag.Length) : null;
        if (inputs.Work == GcmWork.Decrypt)
        {
            _cipher.Decrypt(inputs.Nonce, inputs.Ciphertext, inputs.Tag, destination);
        }
        else
        {
            (fresh ?? _cipher).Encrypt(inputs.Nonce, source, destination, inputs.Tag);
        }
    }

    public void Dispose() => _cipher.Dispose();
}

/// <summary>It keeps its context even for a new key, which spares it an allocation that the others pay for.</summary>
internal sealed class OpenSslGcmContender : IContender
{
    private const int GetTag = 0x10, SetTag = 0x11;

    private readonly nint _context = OpenSsl.NewContext();
    private readonly GcmInputs _inputs;

    public OpenSslGcmContender(GcmInputs inputs)
    {
        _inputs = inputs;
        OpenSsl.Check(OpenSsl.Initialize(_context, OpenSsl.GetCipher($"aes-{8 * inputs.Key.Length}-gcm"), 0, inputs.Key, default, 1));
    }

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        bool decrypts = _inputs.Work == GcmWork.Decrypt;
        OpenSsl.Check(OpenSsl.Initialize(_context, 0, 0, _inputs.Work == GcmWork.NewKey ? _inputs.Key : null, _inputs.Nonce, decrypts ? 0 : 1));
        OpenSsl.Check(OpenSsl.Update(_context, destination, out _, decrypts ? _inputs.Ciphertext : source, source.Count));
        OpenSsl.Check(decrypts ? OpenSsl.Control(_context, SetTag, _inputs.Tag.Length, _inputs.Tag) : 1);
        OpenSsl.Check(OpenSsl.Finish(_context, destination, out _));
        OpenSsl.Check(decrypts ? 1 : OpenSsl.Control(_context, GetTag, _inputs.Tag.Length, _inputs.Tag));
    }

    public void Dispose() => OpenSsl.FreeContext(_context);
}
