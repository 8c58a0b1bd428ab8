using CsCheck;

namespace AesX.Testing;

/// <summary>Property checks that draw the same cases on every run. CsCheck's own seed fixes only the first.</summary>
internal static class Seeded
{
    private const int Cases = 60;

    public static async Task CheckAsync<T>(Gen<T> generator, Func<T, Task> property)
    {
        for (uint index = 1; index <= Cases; index++)
        {
            await generator.SampleAsync(property, seed: new PCG(index, index * 0x9E3779B97F4A7C15).ToString(), iter: 1, threads: 1);
        }
    }
}
