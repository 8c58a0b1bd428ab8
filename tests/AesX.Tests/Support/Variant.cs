using System.Globalization;
using AesX.Dispatch;
using AesX.Tests.Reference;

namespace AesX.Tests.Support;

/// <summary>A back end, block size and key size. Theories take one by name, such as "x86-aesni/16/32".</summary>
internal sealed record Variant(string Backend, int BlockSize, int KeySize)
{
    private static readonly int[] BlockSizes = [16, 32, 64];
    private static readonly int[] KeySizes = [16, 24, 32, 64, 128];

    public static TheoryData<string> All => Names(_ => true);

    /// <summary>For behaviour that the key size cannot change.</summary>
    public static TheoryData<string> OneKeySize => Names(variant => variant.KeySize == 32);

    public static TheoryData<string> Standard => Names(variant => variant is { BlockSize: 16, KeySize: <= 32 });

    /// <summary>AES-512 and long-key AES.</summary>
    public static TheoryData<string> NonStandard => Names(variant => variant is { BlockSize: 64 } or { KeySize: > 32 });

    public static TheoryData<string> Rijndael256 => Names(variant => variant.BlockSize == 32);

    public byte[] Key => TestData.Random(KeySize, seed: KeySize);

    public byte[] Iv => TestData.Random(BlockSize, seed: 1000);

    /// <summary>No smaller than the most bytes that this back end encrypts at once. Two reach its loops for long inputs.</summary>
    public int BatchSize => Backend.Split('-') is ["portable" or "permute", string bits]
        ? int.Parse(bits, CultureInfo.InvariantCulture) * (BlockSize == 16 ? 4 : 8)
        : 512;

    public static Variant Parse(string name)
    {
        string[] parts = name.Split('/');
        return new(parts[0], int.Parse(parts[1], CultureInfo.InvariantCulture), int.Parse(parts[2], CultureInfo.InvariantCulture));
    }

    public BlockCipher Create(byte[]? key = null) =>
        new(Engines.All(BlockSize).Single(engine => engine.Name == Backend), key ?? Key);

    public ReferenceModes CreateReference() => new(new ReferenceCipher(BlockSize, Key));

    private static TheoryData<string> Names(Func<Variant, bool> filter) =>
    [
        .. from blockSize in BlockSizes
           from engine in Engines.All(blockSize)
           from keySize in KeySizes
           where blockSize != 32 || keySize <= 32
           where filter(new Variant(engine.Name, blockSize, keySize))
           select $"{engine.Name}/{blockSize}/{keySize}",
    ];
}
