namespace AesX.Tests.Aead;

/// <summary>The differences from .NET's class that docs/migrating.md lists.</summary>
public class AesGcmMigrationTests
{
    private static readonly byte[] Key = new byte[32];

    [Fact]
    public void CodeThatSizesItsBuffersByTheStaticMembersGetsTheSameBytes()
    {
        byte[] nonce = new byte[GcmCipher.NonceByteSizes.MaxSize], tag = new byte[GcmCipher.TagByteSizes.MaxSize], data = [1, 2, 3];
        using var ours = new GcmCipher(Key, tag.Length);
        using var theirs = new AesGcm(Key, AesGcm.TagByteSizes.MaxSize);

        ours.Encrypt(nonce, data, data, tag);
        theirs.Decrypt(new byte[AesGcm.NonceByteSizes.MaxSize], data, tag, data);

        Assert.Equal([1, 2, 3], data);
        Assert.True(GcmCipher.IsSupported);
        Assert.Equal((12, 12, 1), (GcmCipher.TagByteSizes.MinSize, GcmCipher.NonceByteSizes.MinSize, GcmCipher.TagByteSizes.SkipSize));
    }

    [Fact]
    public void WrongArgumentsDifferAsListed()
    {
        byte[]? none = null;
        byte[] nonce = new byte[12], tag = new byte[16], empty = [];
        using var ours = new GcmCipher(Key);
        using var theirs = new AesGcm(Key, 16);
        static void Compare(Type? theirFailure, Action theirCall, Type? ourFailure, Action ourCall) =>
            Assert.Equal((theirFailure, ourFailure), (Record.Exception(theirCall)?.GetType(), Record.Exception(ourCall)?.GetType()));
        Type wrong = typeof(ArgumentException), isNull = typeof(ArgumentNullException);

        Compare(wrong, () => theirs.Encrypt(new byte[16], empty, empty, tag), null, () =>
            ours.Encrypt(new byte[16], empty, empty, tag));
        Compare(isNull, () => theirs.Encrypt(nonce, none!, none!, tag), null, () => ours.Encrypt(nonce, none, none, tag));
        Compare(isNull, () => theirs.Encrypt(none!, empty, empty, tag), wrong, () => ours.Encrypt(none, empty, empty, tag));
        Compare(isNull, () => theirs.Encrypt(nonce, empty, empty, none!), wrong, () => ours.Encrypt(nonce, empty, empty, none));
        Compare(isNull, () => _ = new AesGcm(none!, 16), wrong, () => _ = new GcmCipher(none));
        Compare(typeof(CryptographicException), () => _ = new AesGcm(new byte[15], 16), wrong, () => _ = new GcmCipher(new byte[15]));
        Compare(wrong, () => _ = new AesGcm(Key, 11), typeof(ArgumentOutOfRangeException), () => _ = new GcmCipher(Key, 11));
    }
}
