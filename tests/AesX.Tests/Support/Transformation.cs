using AesX.Tests.Reference;

namespace AesX.Tests.Support;

/// <summary>A mode and a direction, without padding.</summary>
internal enum Transformation
{
    EncryptEcb,
    DecryptEcb,
    EncryptCbc,
    DecryptCbc,
    Ctr,
}

internal static class Transformations
{
    public static Transformation[] All { get; } = Enum.GetValues<Transformation>();

    public static void Apply(
        this BlockCipher cipher, Transformation transformation, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> source, Span<byte> destination, int threads = 1)
    {
        if (transformation == Transformation.Ctr)
        {
            cipher.TransformCtr(iv, source, destination, threads: threads);
            return;
        }

        int written = transformation switch
        {
            Transformation.EncryptEcb => cipher.EncryptEcb(source, destination, PaddingMode.None, threads),
            Transformation.DecryptEcb => cipher.DecryptEcb(source, destination, PaddingMode.None, threads),
            Transformation.EncryptCbc => cipher.EncryptCbc(source, iv, destination, PaddingMode.None),
            _ => cipher.DecryptCbc(source, iv, destination, PaddingMode.None, threads),
        };
        if (written != source.Length)
        {
            Assert.Fail($"{transformation} of {source.Length} bytes reported {written}.");
        }
    }

    public static byte[] Apply(this BlockCipher cipher, Transformation transformation, byte[] iv, byte[] source)
    {
        byte[] destination = new byte[source.Length];
        cipher.Apply(transformation, iv, source, destination);
        return destination;
    }

    public static byte[] Apply(this ReferenceModes reference, Transformation transformation, byte[] iv, byte[] source) => transformation switch
    {
        Transformation.EncryptEcb => reference.EncryptEcb(source),
        Transformation.DecryptEcb => reference.DecryptEcb(source),
        Transformation.EncryptCbc => reference.EncryptCbc(source, iv),
        Transformation.DecryptCbc => reference.DecryptCbc(source, iv),
        _ => reference.Ctr(source, iv),
    };

    /// <summary>What an input's length must be a multiple of.</summary>
    public static int Granularity(this Transformation transformation, int blockSize) => transformation == Transformation.Ctr ? 1 : blockSize;
}
