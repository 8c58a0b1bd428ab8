using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Contenders;

/// <summary>It keeps its expanded key. It refuses to encrypt twice under a nonce, so later calls count that up.</summary>
internal sealed class BouncyCastleGcmContender : IContender
{
    private readonly GcmBlockCipher _gcm = new(AesUtilities.CreateEngine());
    private readonly GcmInputs _inputs;
    private readonly byte[] _nonce;
    private readonly byte[] _end = new byte[64];

    public BouncyCastleGcmContender(GcmInputs inputs)
    {
        (_inputs, _nonce) = (inputs, [.. inputs.Nonce]);
        _gcm.Init(false, new AeadParameters(new KeyParameter(inputs.Key), 8 * inputs.Tag.Length, new byte[_nonce.Length]));
    }

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        bool encrypts = _inputs.Work != GcmWork.Decrypt;
        Span<byte> output = destination;
        _gcm.Init(encrypts, new AeadParameters(null, 8 * _inputs.Tag.Length, _nonce));
        output = output[_gcm.ProcessBytes(encrypts ? source : _inputs.Ciphertext, output)..];
        output = output[_gcm.ProcessBytes(encrypts ? [] : _inputs.Tag, output)..];
        Span<byte> end = _end.AsSpan(0, _gcm.DoFinal(_end));
        end[..output.Length].CopyTo(output);
        end[output.Length..].CopyTo(_inputs.Tag);
        _nonce[0] += (byte)(encrypts ? 1 : 0);
    }

    public void Dispose()
    {
    }
}
