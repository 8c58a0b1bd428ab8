namespace AesX.Tests.Contract;

public class AllocationTests
{
    [Theory]
    [MemberData(nameof(Variant.OneKeySize), MemberType = typeof(Variant))]
    public void ACallTooShortToShareAllocatesNothing(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        byte[] iv = variant.Iv, data = new byte[5000];

        TestData.AssertAllocatesNothing(() => cipher.TransformCtr(iv, data, data, threads: 0));
    }
}
