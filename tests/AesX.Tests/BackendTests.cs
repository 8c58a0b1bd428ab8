using AesX.Backends;
using AesX.Backends.Portable;
using AesX.Dispatch;
using AesX.Tests.Reference;
using Inner = AesX.Backends.Portable.SlicedKernel<AesX.Backends.Portable.FixslicedLayout>;

namespace AesX.Tests;

public class BackendTests
{
    // Without this, a setting that stopped working would quietly test the same back end again.
    [Fact]
    [Trait("Subset", "KnownAnswers")]
    public void NewKeysGetTheBackEndsThatCiExpects()
    {
        string? expected = Environment.GetEnvironmentVariable("AESX_TEST_BACKENDS");
        Prerequisite.Require(expected is not null, "the expected back ends in AESX_TEST_BACKENDS");
        using BlockCipher aes = BlockCipher.CreateAes(new byte[16]), aes512 = BlockCipher.CreateAes512(new byte[16]);
        using var gcm = new GcmCipher(new byte[16]);

        Assert.Equal(expected, $"{gcm.Backend} {aes512.Backend}");
        Assert.StartsWith($"{aes.Backend}+", gcm.Backend);

        // The intrinsics stay in the registry, and so in every contract test, behind the machine code.
        string[] next = aes.Backend switch
        {
            "x86-vaes-512" => [aes.Backend, "x86-vaes-256", "x86-aesni"],
            "x86-vaes-256" => [aes.Backend, "x86-aesni"],
            _ => [aes.Backend],
        };
        Assert.Equal(next, Engines.All(16).Select(engine => engine.Name).Take(next.Length));
    }

    [Fact]
    public unsafe void TheCircuitsAreTheSboxOnAllInputs()
    {
        ulong* planes = stackalloc ulong[8 + SboxCircuit.KeptWords];
        for (int value = 0; value < 256; value++)
        {
            for (int bit = 0; bit < 8; bit++)
            {
                planes[bit] = (ulong)(value >> bit) & 1;
            }

            SboxCircuit.Apply<ulong, Word64>(planes, 1, planes + 8);
            Assert.Equal(ReferenceCipher.Sbox[value], Gather(planes) ^ SlicedSbox.Constant);
            InverseSboxCircuit.Apply<ulong, Word64>(planes, 1, planes + 8);
            Assert.Equal(value, Gather(planes));
        }
    }

    [Fact]
    public void AKernelFromAnotherAssemblyGetsTheBulkWork()
    {
        var variant = new Variant("outside", 16, 32);
        using var cipher = new BlockCipher(new ModeEngine<OutsideKernel, NoStitcher>(variant.Backend), variant.Key);
        byte[] input = TestData.Random(100, seed: 1);

        Assert.Equal(variant.CreateReference().Ctr(input, variant.Iv), cipher.Apply(Transformation.Ctr, variant.Iv, input));
        Assert.Equal(("outside", 100), (cipher.Backend, OutsideKernel.MostOffered));
    }

    private static unsafe int Gather(ulong* planes) => Enumerable.Range(0, 8).Sum(bit => (int)planes[bit] << bit);

    /// <summary>Borrows another kernel's keys and blocks, and declines the loop that it is offered.</summary>
    private readonly unsafe struct OutsideKernel : IBlockKernel
    {
        public static int MostOffered { get; private set; }

        public static int BlockSize => 16;

        public static uint SubWord(uint word) => SlicedSbox.SubWord(word);

        public static int GetPreparedSize(int rounds, KeyUse use) => Inner.GetPreparedSize(rounds, use);

        public static void Prepare(in KeySchedule keys, KeyUse use) => Inner.Prepare(keys, use);

        public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
            Inner.Encrypt(keys, source, destination, blocks);

        public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
            Inner.Decrypt(keys, source, destination, blocks);

        public static bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
        {
            MostOffered = Math.Max(MostOffered, length);
            return false;
        }
    }
}
