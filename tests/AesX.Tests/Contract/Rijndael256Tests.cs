using AesX.Dispatch;
using AesX.Tests.Reference;
using AesX.Tests.Vectors;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Tests.Contract;

/// <summary>What the tests over every <see cref="Variant"/> leave out: the answers of others, and the public way in.</summary>
public class Rijndael256Tests
{
    private const int Block = 32;

    /// <summary>Keys of zeros on a block of zeros. BouncyCastle 2.7.0 and a separate model agree on them.</summary>
    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [InlineData(16, "a693b288df7dae5b1757640276439230db77c4cd7a871e24d6162e54af434891")]
    [InlineData(32, "c6227e7740b7e53b5cb77865278eab0726f62366d9aabad908936123a1fc8af3")]
    public void KnownAnswer(int keySize, string ciphertext)
    {
        var vector = new VectorCase(true, new byte[keySize], [], new byte[Block], Convert.FromHexString(ciphertext));
        using BlockCipher cipher = BlockCipher.CreateRijndael256(vector.Key);

        Assert.Equal(vector.Ciphertext, cipher.EncryptEcb(vector.Plaintext, PaddingMode.None));
        Assert.Equal(vector.Ciphertext, new ReferenceCipher(Block, vector.Key).Encrypt(vector.Plaintext));
        Assert.All(
            Engines.All(Block), engine => VectorFiles.AssertBothWays(new(engine.Name, Block, keySize), "ECB", vector));
    }

    [Theory]
    [MemberData(nameof(Variant.Rijndael256), MemberType = typeof(Variant))]
    public void EveryModeMatchesBouncyCastle(string name)
    {
        var variant = Variant.Parse(name);
        foreach (int blocks in (int[])[1, 2, 3, 4, 7, 13, 45, 67])
        {
            byte[] key = TestData.Random(variant.KeySize, seed: blocks), iv = TestData.Random(Block, seed: 100 + blocks);
            byte[] input = TestData.Random(blocks * Block, seed: 200 + blocks);
            using BlockCipher cipher = variant.Create(key);
            foreach (Transformation transformation in Transformations.All)
            {
                TestData.AssertSame(
                    ApplyBouncyCastle(transformation, key, iv, input), cipher.Apply(transformation, iv, input),
                    $"{transformation} of {blocks} blocks");
            }
        }
    }

    [Fact]
    [Trait("Subset", "KnownAnswers")]
    public void ANewKeyGetsTheSameIntrinsicsAsAes()
    {
        using var rijndael = BlockCipher.CreateRijndael256(new byte[24]);
        ModeEngine aes = Engines.All(16).First(engine => !engine.Name.Contains("vaes", StringComparison.Ordinal));

        Assert.Equal((Block, aes.Name), (rijndael.BlockSizeInBytes, rijndael.Backend));
    }

    [Theory]
    [InlineData(0)]
    [InlineData(20)]
    [InlineData(28)]
    [InlineData(64)]
    public void OtherKeySizesAreRefused(int keySize) => Assert.Contains(
        "Rijndael-256 has 16, 24 or 32 bytes",
        Assert.Throws<ArgumentException>("key", () => BlockCipher.CreateRijndael256(new byte[keySize])).Message);

    private static byte[] ApplyBouncyCastle(Transformation transformation, byte[] key, byte[] iv, byte[] input)
    {
        var engine = new RijndaelEngine(8 * Block);
        IBlockCipher cipher = transformation switch
        {
            Transformation.EncryptEcb or Transformation.DecryptEcb => engine,
            Transformation.EncryptCbc or Transformation.DecryptCbc => new CbcBlockCipher(engine),
            _ => new SicBlockCipher(engine),
        };
        cipher.Init(
            forEncryption: transformation is not (Transformation.DecryptEcb or Transformation.DecryptCbc),
            cipher == engine ? new KeyParameter(key) : new ParametersWithIV(new KeyParameter(key), iv));
        byte[] output = new byte[input.Length];
        for (int at = 0; at < input.Length; at += Block)
        {
            cipher.ProcessBlock(input, at, output, at);
        }

        return output;
    }
}
