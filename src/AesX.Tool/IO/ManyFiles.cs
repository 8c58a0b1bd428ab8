namespace AesX.Tool.IO;

/// <summary>Looks at many files on several threads. That is most of the work of an --update with nothing to do.</summary>
internal static class ManyFiles
{
    private const int FewestForThreads = 256;

    /// <param name="count">How many files there are.</param>
    /// <param name="threads">The most to use, or 0 for all processors.</param>
    /// <param name="look">Takes a file's index.</param>
    public static void ForEach(int count, int threads, Action<int> look)
    {
        if (count >= FewestForThreads && threads != 1)
        {
            InParallel(count, threads, look);
            return;
        }

        for (int index = 0; index < count; index++)
        {
            look(index);
        }
    }

    // On its own, so that a short run does not load the assembly.
    private static void InParallel(int count, int threads, Action<int> look) => Parallel.For(
        0, count, new ParallelOptions { MaxDegreeOfParallelism = threads == 0 ? Environment.ProcessorCount : threads }, look);
}
