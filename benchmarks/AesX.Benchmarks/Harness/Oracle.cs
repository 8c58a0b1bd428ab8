using System.Buffers.Binary;
using System.Security.Cryptography;
using Org.BouncyCastle.Crypto.Digests;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Security;
using Org.BouncyCastle.Utilities;

namespace AesX.Benchmarks.Harness;

/// <summary>Encrypts a message with none of AesX's code, and no library that may be missing.</summary>
internal static class Oracle
{
    public const int SaltSize = 24;

    /// <summary>Uses the nonce that the message holds, even if the work is to draw one.</summary>
    public static void Encrypt(Message m)
    {
        m = m with { Work = m.Work with { DrawsNonce = false } };
        if (m.Work.BlockBits > 256 || m.Work.KeyBits > 256)
        {
            EncryptPlainly(m);
        }
        else if (m.Work.Mode == Mode.Xts)
        {
            EncryptXts(m);
        }
        else if (m.Work.Mode == Mode.Siv)
        {
            EncryptSiv(m);
        }
        else
        {
            bool dotNetCan = m.Work.BlockBits == 128 &&
                Libraries.DotNet.ExplainMissing(m.Work, m.Source.Length, Features.None) is null;
            Contender oracle = (dotNetCan ? Libraries.DotNet : Libraries.BouncyCastle).Prepare(m);
            oracle.Run();
            oracle.Release?.Invoke();
        }
    }

    /// <summary>A Cobblestone message under a 256-bit key and no context, as C2SP's chunked-encryption defines it.</summary>
    public static byte[] EncryptStream(ReadOnlySpan<byte> key, ReadOnlySpan<byte> salt, ReadOnlySpan<byte> plaintext)
    {
        const int ChunkSize = 16 * 1024, KeySize = 32, NonceSize = 12, CommitmentSize = 32;
        byte[] derived = new byte[KeySize + NonceSize + CommitmentSize];
        var hkdf = new HkdfBytesGenerator(new Sha512Digest());
        hkdf.Init(HkdfParameters.SkipExtractParameters(
            key.ToArray(), [.. "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"u8, .. salt]));
        hkdf.GenerateBytes(derived);
        using var output = new MemoryStream();
        output.Write([.. salt, .. derived.AsSpan(^CommitmentSize)]);
        var gcm = CipherUtilities.GetCipher("AES/GCM/NoPadding");

        // The last chunk is always short, even if that makes it empty.
        for (int chunk = 0; chunk <= plaintext.Length / ChunkSize; chunk++)
        {
            byte[] nonce = new byte[NonceSize];
            BinaryPrimitives.WriteInt32BigEndian(nonce.AsSpan(^sizeof(int)), chunk);
            Xor(nonce, derived.AsSpan(KeySize, NonceSize));
            gcm.Init(true, new ParametersWithIV(new KeyParameter(derived.AsSpan(..KeySize)), nonce));
            ReadOnlySpan<byte> rest = plaintext[(chunk * ChunkSize)..];
            output.Write(gcm.DoFinal(rest[..Math.Min(rest.Length, ChunkSize)].ToArray()));
        }

        return output.ToArray();
    }

    // No library has the research ciphers. The tests' ReferenceModes has these modes too, but it allocates arrays for
    // every block. The block-size study measures the process's memory after this has run, and would count that garbage.
    private static void EncryptPlainly(Message m)
    {
        Span<byte> output = m.Destination.Span, chain = m.Nonce.Span.ToArray();
        var cipher = new PlainAes(chain.Length, m.Key.Span);
        for (int start = 0; start < output.Length; start += chain.Length)
        {
            ReadOnlySpan<byte> input = m.Source.Span.Slice(start, chain.Length);
            Span<byte> block = output.Slice(start, chain.Length);
            switch (m.Work.Mode)
            {
                case Mode.Ecb:
                    cipher.EncryptEcb(input, block);
                    break;
                case Mode.Cbc:
                    Xor(chain, input);
                    cipher.EncryptEcb(chain, block);
                    block.CopyTo(chain);
                    break;
                case Mode.Ctr:
                    cipher.EncryptEcb(chain, block);
                    Xor(block, input);
                    BinaryPrimitives.WriteUInt64BigEndian(
                        chain[^8..], checked(BinaryPrimitives.ReadUInt64BigEndian(chain[^8..]) + 1));
                    break;
                default:
                    throw new NotSupportedException($"There is no independent code for {m.Work.Name}.");
            }
        }
    }

    // Over .NET's ECB, because no peer that is always there has XTS.
    private static void EncryptXts(Message m)
    {
        using Aes aes = Aes.Create(), tweaks = Aes.Create();
        (aes.Key, tweaks.Key) = (m.Key.Span[..(m.Key.Length / 2)].ToArray(), m.Key.Span[(m.Key.Length / 2)..].ToArray());
        int whole = m.Source.Length & ~15, tail = m.Source.Length - whole;
        byte[] masks = new byte[whole + 16];
        UInt128 tweak = 0;
        for (int start = 0; start < masks.Length; start += 16, tweak = Double(tweak))
        {
            if (start % Message.SectorSize == 0)
            {
                tweak = BinaryPrimitives.ReadUInt128LittleEndian(
                    tweaks.EncryptEcb([(byte)(start / Message.SectorSize), .. new byte[15]], PaddingMode.None));
            }

            BinaryPrimitives.WriteUInt128LittleEndian(masks.AsSpan(start), tweak);
        }

        void Encrypt(Span<byte> blocks, ReadOnlySpan<byte> mask)
        {
            Xor(blocks, mask);
            aes.EncryptEcb(blocks, blocks, PaddingMode.None);
            Xor(blocks, mask);
        }

        Span<byte> output = m.Destination.Span;
        m.Source.Span.CopyTo(output);
        Encrypt(output[..whole], masks.AsSpan(..whole));
        if (tail > 0)
        {
            output.Slice(whole - 16, tail).CopyTo(output[whole..]);
            m.Source.Span[whole..].CopyTo(output[(whole - 16)..]);
            Encrypt(output[(whole - 16)..whole], masks.AsSpan(whole));
        }
    }

    // Over BouncyCastle's CMAC and CTR, for one string of associated data and at least a block of plaintext.
    private static void EncryptSiv(Message m)
    {
        KeyParameter macKey = new(m.Key.Span[..(m.Key.Length / 2)]), ctrKey = new(m.Key.Span[(m.Key.Length / 2)..]);
        byte[] Mac(byte[] data) => MacUtilities.CalculateMac("AESCMAC", macKey, data);
        byte[] mixed = m.Source.Span.ToArray(), doubled = new byte[16];
        BinaryPrimitives.WriteUInt128BigEndian(doubled, Double(BinaryPrimitives.ReadUInt128BigEndian(Mac(new byte[16]))));
        Xor(mixed.AsSpan(^16), doubled);
        Xor(mixed.AsSpan(^16), Mac(m.AssociatedData.Span.ToArray()));
        byte[] counter = Mac(mixed);
        counter.CopyTo(m.Destination.Span);
        counter[8] &= 0x7F;
        counter[12] &= 0x7F;
        var ctr = CipherUtilities.GetCipher("AES/CTR/NoPadding");
        ctr.Init(true, new ParametersWithIV(ctrKey, counter));
        ctr.DoFinal(m.Source.Span, m.Destination.Span[16..]);
    }

    private static UInt128 Double(UInt128 element) => (element << 1) ^ ((element >> 127) * 0x87);

    private static void Xor(Span<byte> data, ReadOnlySpan<byte> mask) => Bytes.XorTo(mask.Length, mask, data);
}
