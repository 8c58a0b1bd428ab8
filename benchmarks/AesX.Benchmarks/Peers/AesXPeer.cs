using System.Security.Cryptography;
using AesX.Hazmat;

namespace AesX.Benchmarks.Peers;

internal sealed class AesXPeer() : Peer("AesX", Enum.GetValues<Mode>())
{
    public static BlockCipher CreateBlockCipher(Work work, ReadOnlySpan<byte> key) =>
        work.BlockBits == 512 ? BlockCipher.CreateAes512(key) :
        work.BlockBits == 256 ? BlockCipher.CreateRijndael256(key) :
        work.KeyBits > 256 ? BlockCipher.CreateLongKeyAes(key) :
        BlockCipher.CreateAes(key);

    public static AeadCipher CreateAead(Mode mode, ReadOnlySpan<byte> key) => mode switch
    {
        Mode.Gcm => new GcmCipher(key),
        Mode.Xaes => new XaesGcmCipher(key),
        Mode.Ccm => new CcmCipher(key),
        _ => new GcmSivCipher(key),
    };

    public static void TransformStream(Message m, Stream source, Stream destination)
    {
        if (m.Work.Decrypts)
        {
            Cobblestone.Decrypt(m.Key.Span, source, destination);
        }
        else
        {
            Cobblestone.Encrypt(m.Key.Span, source, destination);
        }
    }

    public override string Describe(Work work)
    {
        using BlockCipher block = CreateBlockCipher(work, new byte[work.KeyBits / 8]);
        using var gcm = new GcmCipher(new byte[16]);
        return work.Mode is Mode.Gcm or Mode.Xaes or Mode.GcmSiv ? gcm.Backend : block.Backend;
    }

    protected override Contender StartSealing(Message m)
    {
        AeadCipher aead = CreateAead(m.Work.Mode, m.Key.Span);
        return new(() => aead.SealInto(m.Source.Span, m.Token, m.AssociatedData.Span), aead.Dispose);
    }

    protected override Contender Start(Message m)
    {
        switch (m.Work.Mode)
        {
            case Mode.Gcm when m.Work.IsInPieces:
                return new(() => TransformInPieces(m));
            case Mode.Siv:
                var siv = new SivCipher(m.Key.Span);
                return m.Work.Decrypts
                    ? new(() => siv.OpenInto(m.Source.Span, m.Destination.Span, m.AssociatedData.Span), siv.Dispose)
                    : new(() => siv.SealInto(m.Source.Span, m.Destination.Span, m.AssociatedData.Span), siv.Dispose);
            case Mode.Wrap:
                return m.Work.Decrypts
                    ? new(() => KeyWrap.Unwrap(m.Key.Span, m.Source.Span, m.Destination.Span))
                    : new(() => KeyWrap.Wrap(m.Key.Span, m.Source.Span).CopyTo(m.Destination.Span));
            case Mode.Gcm or Mode.Xaes or Mode.GcmSiv or Mode.Ccm:
                AeadCipher aead = CreateAead(m.Work.Mode, m.Key.Span);
                Action Bind(Message message) => () => Transform(aead, message);
                return new(m.Work.HasNewKey ? () => TransformUnderNewKey(m) : Bind(m), aead.Dispose) { Share = Bind };
            case Mode.Xts:
                var xts = new XtsCipher(m.Key.Span);
                int sector = Math.Min(m.Source.Length, Message.SectorSize);
                return m.Work.Decrypts
                    ? new(() => xts.DecryptSectors(0, sector, m.Source.Span, m.Destination.Span), xts.Dispose)
                    : new(() => xts.EncryptSectors(0, sector, m.Source.Span, m.Destination.Span), xts.Dispose);
            case Mode.Cmac:
                var cmac = new Cmac(m.Key.Span);
                void Authenticate()
                {
                    cmac.AppendData(m.Source.Span);
                    cmac.GetHashAndReset(m.Tag.Span);
                }

                return new(Authenticate, cmac.Dispose);
        }

        const PaddingMode None = PaddingMode.None;
        BlockCipher aes = CreateBlockCipher(m.Work, m.Key.Span);
        int threads = m.Work.Threads, feedback = m.Work.Mode == Mode.Cfb8 ? 8 : m.Work.BlockBits;
        Action run = (m.Work.Mode, m.Work.Decrypts) switch
        {
            (Mode.Ctr, _) => () => aes.TransformCtr(m.Nonce.Span, m.Source.Span, m.Destination.Span, threads: threads),
            (Mode.Ecb, false) => () => aes.EncryptEcb(m.Source.Span, m.Destination.Span, None, threads),
            (Mode.Ecb, true) => () => aes.DecryptEcb(m.Source.Span, m.Destination.Span, None, threads),
            (Mode.Cbc, false) => () => aes.EncryptCbc(m.Source.Span, m.Nonce.Span, m.Destination.Span, None),
            (Mode.Cbc, true) => () => aes.DecryptCbc(m.Source.Span, m.Nonce.Span, m.Destination.Span, None, threads),
            (Mode.Cfb or Mode.Cfb8, false) => () => aes.EncryptCfb(m.Source.Span, m.Nonce.Span, m.Destination.Span, feedback),
            (Mode.Cfb or Mode.Cfb8, true) => () => aes.DecryptCfb(m.Source.Span, m.Nonce.Span, m.Destination.Span, feedback),
            (Mode.Ofb, _) => () => aes.TransformOfb(m.Nonce.Span, m.Source.Span, m.Destination.Span),
            _ => throw Unwritten(m.Work),
        };
        return new(run, aes.Dispose);
    }

    private static void TransformInPieces(Message m)
    {
        using IncrementalGcm gcm = m.Work.Decrypts
            ? IncrementalGcm.CreateDecryptor(m.Key.Span, m.Nonce.Span, m.AssociatedData.Span)
            : IncrementalGcm.CreateEncryptor(m.Key.Span, m.Nonce.Span, m.AssociatedData.Span);
        for (int start = 0; start < m.Length; start += Message.PieceSize)
        {
            gcm.Transform(m.Source.Span[start..Math.Min(start + Message.PieceSize, m.Length)], m.Destination.Span[start..]);
        }

        if (m.Work.Decrypts)
        {
            gcm.VerifyTag(m.Tag.Span);
        }
        else
        {
            gcm.GetTag(m.Tag.Span);
        }
    }

    private static void TransformUnderNewKey(Message m)
    {
        using AeadCipher cipher = CreateAead(m.Work.Mode, m.Key.Span);
        Transform(cipher, m);
    }

    private static void Transform(AeadCipher cipher, Message m)
    {
        if (m.Work.Decrypts)
        {
            cipher.Decrypt(m.Nonce.Span, m.Source.Span, m.Tag.Span, m.Destination.Span, m.AssociatedData.Span);
        }
        else
        {
            cipher.Encrypt(m.Nonce.Span, m.Source.Span, m.Destination.Span, m.Tag.Span, m.AssociatedData.Span);
        }
    }
}
