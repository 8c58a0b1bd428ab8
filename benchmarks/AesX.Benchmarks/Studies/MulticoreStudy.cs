using System.Security.Cryptography;
using AesX.Benchmarks.Contenders;
using AesX.Hazmat;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-128 on independent blocks, as in the paper, from one thread to all.</summary>
public class MulticoreStudy : Study
{
    internal const string StudyName = "multicore", Library = "AesX", AlwaysSplit = "always split", Copy = "memory copy";

    internal static readonly string WorkName = Work.EcbEncrypt.Name(128);
    internal static readonly int[] PaperSizes = [32, 64, 128, 256];

    private static readonly int[] Sizes = [.. PaperSizes, .. ((int[])[10, 12, 14, 16, 18, 19, 20, 22, 24, 26, 28, 30]).Select(bits => 1 << bits)];

    internal override string Name => StudyName;

    // The paper's one to four, then doubling, and then all.
    private static IEnumerable<int> ThreadCounts =>
        Enumerable.Range(1, Environment.ProcessorCount).Where(count => count <= 4 || int.IsPow2(count) || count == Environment.ProcessorCount);

    internal override IEnumerable<StudyCase> ListCases() =>
        from bytes in Sizes
        from subject in (string[])[Library, AlwaysSplit, Copy]
        from threads in ThreadCounts
        select new StudyCase(Id(WorkName, subject, bytes) with { Threads = threads, Missing = NeedsMemory(3L * bytes) }, () => Start(subject, threads, bytes));

    private static Workload Start(string subject, int threads, int bytes)
    {
        if (subject == Copy)
        {
            return Workload.Checked(bytes, Split(threads, (from, to) => from.AsSpan().CopyTo(to)), new FunctionContender((from, to) => from.CopyTo(to)), "Span.CopyTo");
        }

        var cipher = BlockCipher.CreateAes(Key(128));
        IContender contender = subject == Library
            ? new AesXContender(Work.EcbEncrypt, cipher, [], threads)
            : Split(threads, (from, to) => cipher.EncryptEcb(from, to, PaddingMode.None), cipher);
        return Workload.Checked(bytes, contender, new DotNetContender(Work.EcbEncrypt, Key(128), []), cipher.Backend);
    }

    /// <summary>An equal share for each thread, however little that is.</summary>
    private static FunctionContender Split(int threads, Action<ArraySegment<byte>, ArraySegment<byte>> work, IDisposable? owned = null)
    {
        var options = new ParallelOptions { MaxDegreeOfParallelism = threads };
        return new(threads == 1 ? work : InShares, owned);

        void InShares(ArraySegment<byte> source, ArraySegment<byte> destination) => Parallel.For(0, threads, options, share =>
        {
            long blocks = source.Count / 16;
            int start = 16 * (int)(blocks * share / threads), end = 16 * (int)(blocks * (share + 1) / threads);
            work(source[start..end], destination[start..end]);
        });
    }
}
