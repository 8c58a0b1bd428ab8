using System.Buffers.Binary;
using System.Runtime.Intrinsics;
using AesX.Backends.Vaes;
using AesX.Backends.X86;
using AesX.Tests.Reference;
using static AesX.Tests.Reference.ReferenceCipher;

namespace AesX.Tests.Vaes;

public unsafe class KnownAnswersTests
{
    private static readonly byte[] Start = [.. KnownAnswers.Text[..16]];

    [Theory]
    [InlineData(16, KnownAnswers.UnderAes128)]
    [InlineData(32, KnownAnswers.UnderAes256)]
    public void TheStoredAnswersAreTheReferenceCiphers(int keySize, ulong stored)
    {
        var cipher = new ReferenceCipher(16, [.. KnownAnswers.Text[..keySize]]);
        var modes = new ReferenceModes(cipher);
        byte[] data = Input(KnownAnswers.Length), hash = Start;
        byte[] masks = [.. data.Chunk(16).SelectMany((_, index) => Tweak(index))];
        byte[] Ctr(byte[] source, int offset) => modes.Ctr(source, Start, [12, 13, 14, 15], offset);
        byte[] Tag(byte[] ciphertext) => Xor(
            Ghash(hash, [.. ciphertext, .. ReferenceXts.ToBytes(8 * KnownAnswers.Length).Reverse()]), cipher.Encrypt(Start));

        ulong checksum = 0;
        foreach (Routine routine in Enum.GetValues<Routine>())
        {
            byte[] batched = data[..KnownAnswers.Batched];
            (data, hash) = routine switch
            {
                Routine.EncryptEcb => (modes.EncryptEcb(data), hash),
                Routine.DecryptEcb => (modes.DecryptEcb(data), hash),
                Routine.DecryptCbc => (modes.DecryptCbc(data, Start), hash),
                Routine.DecryptCfb => (Xor(data, modes.EncryptEcb([.. Start, .. data])), hash),
                Routine.Ctr32 => (Ctr(data, offset: 0), hash),
                Routine.Ctr32LittleEndian => (modes.Ctr(data, Start, [3, 2, 1, 0], offset: 0), hash),
                Routine.EncryptXts => (Xor(modes.EncryptEcb(Xor(data, masks)), masks), hash),
                Routine.DecryptXts => (Xor(modes.DecryptEcb(Xor(data, masks)), masks), hash),
                Routine.Gcm => ([.. Ctr(batched, offset: 0), .. data[batched.Length..]], Ghash(hash, batched)),
                Routine.EncryptWholeGcm => (Ctr(data, offset: 16), Tag(Ctr(data, offset: 16))),
                _ => (Ctr(data, offset: 16), Tag(data)),
            };
            checksum = Add(checksum, [.. data, .. hash]);
        }

        Assert.Equal($"{checksum:X16}", $"{stored:X16}");
    }

    [Fact]
    public void TheStoredAnswerForAes512IsTheReferenceCiphers()
    {
        byte[] input = Input(KnownAnswers.Batched);
        byte[] encrypted = new ReferenceModes(new(64, [.. KnownAnswers.Text[..32]])).EncryptEcb(input);

        Assert.Equal($"{Add(Add(0, encrypted), input):X16}", $"{KnownAnswers.UnderAes512:X16}");
    }

    [Fact]
    [Trait("Needs", "Vaes")]
    public void EachImagePassesAndAnyWrongRoutineFails()
    {
        foreach (Image image in VaesWidths.RequireImages(OperatingSystem.IsWindows()))
        {
            Assert.True(Passes(image));
            Assert.All(image.Routines, routine => Assert.False(
                Passes(image.Redirect(routine, routine == Routine.EncryptEcb ? Routine.DecryptEcb : Routine.EncryptEcb))));
        }
    }

    private static bool Passes(Image image) => image.Map(code =>
        image.IsAes512 ? VaesAes512Kernel.GivesKnownAnswers((byte*)code)
        : image.VectorSize == 64 ? VaesKernel<Vector512<ulong>, Pclmul512>.GivesKnownAnswers((byte*)code)
        : VaesKernel<Vector256<ulong>, Pclmul256>.GivesKnownAnswers((byte*)code));

    private static byte[] Input(int length)
    {
        byte[] input = new byte[length];
        KnownAnswers.FillWithInput(input);
        return input;
    }

    private static ulong Add(ulong checksum, byte[] data)
    {
        fixed (byte* start = data)
        {
            return KnownAnswers.AddToChecksum(checksum, start, data.Length);
        }
    }

    private static byte[] Tweak(int block) => ReferenceXts.ToBytes(Enumerable.Range(0, block).Aggregate(
        BinaryPrimitives.ReadUInt128LittleEndian(Start), (mask, _) => (mask << 1) ^ ((mask >> 127) * 0x87)));

    /// <summary>SP 800-38D's algorithm 1 on each block, under the hash key <see cref="Start"/>.</summary>
    private static byte[] Ghash(byte[] state, byte[] data) => data.Chunk(16).Aggregate(state, (hash, block) =>
    {
        UInt128 product = 0, power = BinaryPrimitives.ReadUInt128BigEndian(Start);
        UInt128 value = BinaryPrimitives.ReadUInt128BigEndian(Xor(hash, block));
        for (int bit = 127; bit >= 0; bit--)
        {
            product ^= ((value >> bit) & 1) * power;
            power = (power >> 1) ^ ((power & 1) * ((UInt128)0xE1 << 120));
        }

        return [.. ReferenceXts.ToBytes(product).Reverse()];
    });
}
