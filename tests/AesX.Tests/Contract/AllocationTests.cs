namespace AesX.Tests.Contract;

public class AllocationTests
{
    [Theory]
    [MemberData(nameof(Variant.OneKeySize), MemberType = typeof(Variant))]
    public void SpanCallsOnOneThreadAllocateNothing(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        byte[] iv = variant.Iv, plaintext = new byte[5000], ciphertext = new byte[5100];

        TestData.AssertAllocatesNothing(() =>
        {
            cipher.DecryptEcb(ciphertext.AsSpan(0, cipher.EncryptEcb(plaintext, ciphertext, PaddingMode.PKCS7)), plaintext, PaddingMode.PKCS7);
            cipher.DecryptCbc(ciphertext.AsSpan(0, cipher.EncryptCbc(plaintext, iv, ciphertext)), iv, plaintext);
            cipher.TransformCtr(iv, plaintext, ciphertext, offset: 3);

            // Too short to share, so this is one thread as well.
            cipher.TransformCtr(iv, plaintext, ciphertext, threads: 0);
        });
    }
}
