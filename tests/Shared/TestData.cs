namespace AesX.Testing;

internal static class TestData
{
    /// <summary>The same bytes for a seed on every run.</summary>
    public static byte[] Random(int length, int seed)
    {
        byte[] bytes = new byte[length];
        new Random(seed).NextBytes(bytes);
        return bytes;
    }

    /// <summary>The runtime itself allocates while it loads types, or if a collection falls inside a turn, so the best turn counts.</summary>
    public static void AssertAllocatesNothing(Action action) => Assert.Equal(0, Enumerable.Range(0, 5).Min(_ =>
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }));

    /// <summary>Fast on megabytes, and says where the first difference is.</summary>
    public static void AssertSame(ReadOnlySpan<byte> expected, ReadOnlySpan<byte> actual, string what = "The output")
    {
        if (!expected.SequenceEqual(actual))
        {
            Assert.Fail($"{what} differs at byte {expected.CommonPrefixLength(actual)}: expected {expected.Length} bytes, got {actual.Length}.");
        }
    }
}
