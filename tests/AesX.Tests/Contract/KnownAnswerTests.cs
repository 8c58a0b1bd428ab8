using AesX.Tests.Vectors;
using static System.Convert;

namespace AesX.Tests.Contract;

[Trait("Subset", "KnownAnswers")]
public class KnownAnswerTests
{
    private const string Sp80038aPlaintext =
        "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e5130c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710";

    // FIPS 197, appendix C.
    private static readonly Dictionary<int, string> Fips197 = new()
    {
        [16] = "69c4e0d86a7b0430d8cdb78070b4c55a",
        [24] = "dda97ca4864cdfe06eaf70a0ec0d7191",
        [32] = "8ea2b7ca516745bfeafc49904b496089",
    };

    // SP 800-38A, appendices F.1, F.2 and F.5.
    private static readonly Dictionary<int, (string Key, string Ecb, string Cbc, string Ctr)> Sp80038a = new()
    {
        [16] = (
            "2b7e151628aed2a6abf7158809cf4f3c",
            "3ad77bb40d7a3660a89ecaf32466ef97f5d3d58503b9699de785895a96fdbaaf43b1cd7f598ece23881b00e3ed0306887b0c785e27e8ad3f8223207104725dd4",
            "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b273bed6b8e3c1743b7116e69e222295163ff1caa1681fac09120eca307586e1a7",
            "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff5ae4df3edbd5d35e5b4f09020db03eab1e031dda2fbe03d1792170a0f3009cee"),
        [24] = (
            "8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b",
            "bd334f1d6e45f25ff712a214571fa5cc974104846d0ad3ad7734ecb3ecee4eefef7afd2270e2e60adce0ba2face6444e9a4b41ba738d6c72fb16691603c18e0e",
            "4f021db243bc633d7178183a9fa071e8b4d9ada9ad7dedf4e5e738763f69145a571b242012fb7ae07fa9baac3df102e008b0e27988598881d920a9e64f5615cd",
            "1abc932417521ca24f2b0459fe7e6e0b090339ec0aa6faefd5ccc2c6f4ce8e941e36b26bd1ebc670d1bd1d665620abf74f78a7f6d29809585a97daec58c6b050"),
        [32] = (
            "603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4",
            "f3eed1bdb5d2a03c064b5a7e3db181f8591ccb10d410ed26dc5ba74a31362870b6ed21b99ca6f4f9f153e7b1beafed1d23304b7a39f9f3ff067d8d8f9e24ecc7",
            "f58c4c04d6e5f1ba779eabfb5f7bfbd69cfc4e967edb808d679f777bc6702c7d39f23369a9d9bacfa530e26304231461b2eb05e2c39be9fcda6c19078c6a9d1b",
            "601ec313775789a5b7a7f504bbf3d228f443e3ca4d62b59aca84e990cacaf5c52b0930daa23de94ce87017ba2d84988ddfc9c58db67aada613c2dd08457941a6"),
    };

    [Theory]
    [MemberData(nameof(Variant.Standard), MemberType = typeof(Variant))]
    public void Fips197Example(string name)
    {
        var variant = Variant.Parse(name);
        byte[] plaintext = FromHexString("00112233445566778899aabbccddeeff");
        VectorFiles.AssertBothWays(variant, "ECB", new(true, Counting(0, variant.KeySize), [], plaintext, FromHexString(Fips197[variant.KeySize])));
    }

    [Theory]
    [MemberData(nameof(Variant.Standard), MemberType = typeof(Variant))]
    public void Sp80038aExamples(string name)
    {
        var variant = Variant.Parse(name);
        (string key, string ecb, string cbc, string ctr) = Sp80038a[variant.KeySize];
        VectorCase Example(byte[] iv, string ciphertext) => new(true, FromHexString(key), iv, FromHexString(Sp80038aPlaintext), FromHexString(ciphertext));

        VectorFiles.AssertBothWays(variant, "ECB", Example([], ecb));
        VectorFiles.AssertBothWays(variant, "CBC", Example(Counting(0, 16), cbc));
        VectorFiles.AssertBothWays(variant, "CTR", Example(Counting(0xF0, 16), ctr));
    }

    [Theory]
    [MemberData(nameof(Variant.NonStandard), MemberType = typeof(Variant))]
    public void ProjectVectors(string name)
    {
        var variant = Variant.Parse(name);
        string family = variant.BlockSize == 64 ? "aes512" : "longkey";
        foreach (string mode in variant.BlockSize == 64 ? ["ecb", "cbc", "ctr"] : (string[])["cbc"])
        {
            VectorCase[] cases = [.. VectorFiles.Read(VectorFiles.Project($"{family}-{mode}.rsp")).Where(vector => vector.Key.Length == variant.KeySize)];
            Assert.NotEmpty(cases);
            Assert.All(cases, vector => VectorFiles.AssertBothWays(variant, mode, vector));
        }
    }

    // The published examples are too short to reach the batched loops.
    [Theory]
    [MemberData(nameof(Variant.All), MemberType = typeof(Variant))]
    public void TwoBatchesAndATailMatchTheReference(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        byte[] input = TestData.Random((2 * variant.BatchSize) + (3 * variant.BlockSize), seed: 1);
        foreach (Transformation transformation in Transformations.All)
        {
            byte[] expected = variant.CreateReference().Apply(transformation, variant.Iv, input);
            TestData.AssertSame(expected, cipher.Apply(transformation, variant.Iv, input), $"{transformation}");
        }
    }

    private static byte[] Counting(int first, int length) => [.. Enumerable.Range(first, length).Select(value => (byte)value)];
}
