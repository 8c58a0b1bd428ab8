using AesX.Tests.Vectors;

namespace AesX.Tests.Contract;

/// <summary>NIST's AESAVS files and RFC 3686.</summary>
public class PublishedVectorTests
{
    private static readonly string[] KnownAnswerKinds = ["GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT"];
    private static readonly Dictionary<int, int> KnownAnswerCounts = new() { [16] = 588, [24] = 720, [32] = 830 };

    public static MatrixTheoryData<string, string> EcbAndCbc => new(Variant.Standard.Select(row => row.Data), ["ECB", "CBC"]);

    [Theory]
    [MemberData(nameof(EcbAndCbc))]
    public void NistKnownAnswersAndMessages(string name, string mode)
    {
        var variant = Variant.Parse(name);
        VectorCase[] cases = [.. KnownAnswerKinds.SelectMany(kind => ReadNist(variant, mode, kind))];

        Assert.Equal(KnownAnswerCounts[variant.KeySize], cases.Length);
        Assert.All(cases, vector => VectorFiles.AssertBothWays(variant, mode, vector));
    }

    [Theory]
    [MemberData(nameof(EcbAndCbc))]
    public void NistMonteCarlo(string name, string mode)
    {
        var variant = Variant.Parse(name);
        VectorCase[] cases = [.. ReadNist(variant, mode, "MCT")];

        Assert.Equal(200, cases.Length);
        Assert.All(cases, vector => Assert.Equal(vector.Encrypts ? vector.Ciphertext : vector.Plaintext, ChainAThousandBlocks(variant, mode, vector)));
    }

    [Theory]
    [MemberData(nameof(Variant.Standard), MemberType = typeof(Variant))]
    public void Rfc3686(string name)
    {
        var variant = Variant.Parse(name);
        VectorCase[] cases = [.. VectorFiles.Read(Path.Combine(VectorFiles.Published("CTR"), $"aes-{8 * variant.KeySize}-ctr.txt"))];

        Assert.Equal(3, cases.Length);
        Assert.All(cases, vector => VectorFiles.AssertBothWays(variant, "CTR", vector));
    }

    private static IEnumerable<VectorCase> ReadNist(Variant variant, string mode, string kind) =>
        VectorFiles.Read(Path.Combine(VectorFiles.Published(mode), $"{mode}{kind}{8 * variant.KeySize}.rsp"));

    // AESAVS section 6.4: each input is the last output in ECB, and the one before it in CBC.
    private static byte[] ChainAThousandBlocks(Variant variant, string mode, VectorCase vector)
    {
        using BlockCipher cipher = variant.Create(vector.Key);
        (Transformation encrypt, Transformation decrypt) = VectorFiles.Directions(mode);
        byte[] input = vector.Encrypts ? vector.Plaintext : vector.Ciphertext;
        byte[] iv = vector.Iv, lastOutput = vector.Iv;
        for (int step = 0; step < 1000; step++)
        {
            byte[] output = cipher.Apply(vector.Encrypts ? encrypt : decrypt, iv, input);
            iv = vector.Encrypts ? output : input;
            input = mode == "ECB" ? output : lastOutput;
            lastOutput = output;
        }

        return lastOutput;
    }
}
