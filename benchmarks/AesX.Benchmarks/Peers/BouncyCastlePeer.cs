using System.Diagnostics;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Macs;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Peers;

/// <summary>Over its best engine: AES-NI where it finds that, and tables otherwise.</summary>
internal sealed class BouncyCastlePeer() : Peer(
    "BouncyCastle", Mode.Gcm, Mode.GcmSiv, Mode.Ctr, Mode.Ecb, Mode.Cbc, Mode.Cmac, Mode.Ccm, Mode.Wrap, Mode.Cfb, Mode.Cfb8,
    Mode.Ofb)
{
    public override string Describe(Work work) =>
        $"BouncyCastle {FileVersionInfo.GetVersionInfo(typeof(AesUtilities).Assembly.Location).ProductVersion?.Split('+')[0]}, " +
        CreateEngine(work).GetType().Name;

    protected override Contender Start(Message m) => new(m.Work.Mode switch
    {
        Mode.Gcm => Authenticated(new GcmBlockCipher(AesUtilities.CreateEngine()), m),
        Mode.GcmSiv => Authenticated(new GcmSivBlockCipher(), m),
        Mode.Ctr => Blocks(new SicBlockCipher(CreateEngine(m.Work)), m),
        Mode.Cbc => Blocks(new CbcBlockCipher(CreateEngine(m.Work)), m),
        Mode.Ecb => Blocks(CreateEngine(m.Work), m),
        Mode.Cfb => Blocks(new CfbBlockCipher(CreateEngine(m.Work), m.Work.BlockBits), m),
        Mode.Cfb8 => Blocks(new CfbBlockCipher(CreateEngine(m.Work), 8), m),
        Mode.Ofb => Blocks(new OfbBlockCipher(CreateEngine(m.Work), m.Work.BlockBits), m),
        Mode.Ccm => Authenticated(new CcmBlockCipher(AesUtilities.CreateEngine()), m),
        Mode.Cmac => Cmac(m),
        Mode.Wrap => Wrap(m),
        _ => throw Unwritten(m.Work),
    });

    private static IBlockCipher CreateEngine(Work work) =>
        work.BlockBits == 256 ? new RijndaelEngine(work.BlockBits) : AesUtilities.CreateEngine();

    private static Action Blocks(IBlockCipher cipher, Message m)
    {
        var key = new KeyParameter(m.Key.Span);
        var mode = cipher as IBlockCipherMode;
        int blockSize = cipher.GetBlockSize();
        cipher.Init(!m.Work.Decrypts, mode is null ? key : new ParametersWithIV(key, m.Nonce.Span));
        return () =>
        {
            Span<byte> input = m.Source.Span, output = m.Destination.Span;
            int done = 0;
            mode?.Reset();
            while (cipher is AesEngine_X86 engine && done + 64 <= input.Length)
            {
                done += engine.ProcessFourBlocks(input[done..], output[done..]);
            }

            while (done + blockSize <= input.Length)
            {
                done += cipher.ProcessBlock(input[done..], output[done..]);
            }

            if (done < input.Length)
            {
                Span<byte> last = stackalloc byte[blockSize];
                input[done..].CopyTo(last);
                cipher.ProcessBlock(last, last);
                last[..(input.Length - done)].CopyTo(output[done..]);
            }
        };
    }

    private static Action Cmac(Message m)
    {
        var cmac = new CMac(AesUtilities.CreateEngine());
        cmac.Init(new KeyParameter(m.Key.Span));
        return () =>
        {
            cmac.BlockUpdate(m.Source.Span);
            cmac.DoFinal(m.Tag.Span);
        };
    }

    private static Action Wrap(Message m)
    {
        var wrapper = new AesWrapEngine();
        return () =>
        {
            wrapper.Init(!m.Work.Decrypts, new KeyParameter(m.Key.Span));
            (byte[] input, int start, int length) = (m.Source.Array, m.Source.Offset, m.Source.Length);
            (m.Work.Decrypts ? wrapper.Unwrap(input, start, length) : wrapper.Wrap(input, start, length))
                .CopyTo(m.Destination.Span);
        };
    }

    // Its GCM and CCM refuse to encrypt twice in a row under a nonce, so every other call has another. It keeps the tag
    // after the ciphertext, so the end of its output is copied apart: in the modes that hold everything back, all of it.
    private static Action Authenticated(IAeadBlockCipher cipher, Message m)
    {
        bool isGcm = cipher is GcmBlockCipher, encrypts = !m.Work.Decrypts;
        byte[] nonce = m.Nonce.Span.ToArray(), associated = m.AssociatedData.Span.ToArray();
        byte[] end = new byte[(isGcm ? 16 : m.Source.Length) + 16];
        cipher.Init(forEncryption: false, new AeadParameters(new KeyParameter(m.Key.Span), 128, new byte[nonce.Length]));
        return () =>
        {
            Span<byte> output = m.Destination.Span;
            if (m.Work.DrawsNonce)
            {
                m.Nonce.Span.CopyTo(nonce);
            }

            KeyParameter? key = m.Work.HasNewKey || !isGcm ? new KeyParameter(m.Key.Span) : null;
            cipher.Init(encrypts, new AeadParameters(key, 128, nonce, associated));
            output = output[cipher.ProcessBytes(m.Source.Span, output)..];
            output = output[cipher.ProcessBytes(encrypts ? [] : m.Tag.Span, output)..];
            Span<byte> rest = end.AsSpan(0, cipher.DoFinal(end));
            rest[..output.Length].CopyTo(output);
            rest[output.Length..].CopyTo(m.Tag.Span);
            nonce[0] ^= (byte)(encrypts && cipher is not GcmSivBlockCipher ? 1 : 0);
        };
    }
}
