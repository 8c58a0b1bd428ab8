using System.Security.Cryptography;
using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;
using AesX.Hazmat;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-128 on independent blocks, as in the paper, from one thread to all.</summary>
public class MulticoreStudy : Study
{
    internal const string StudyName = "multicore", Library = "AesX", AlwaysSplit = "always split", Copy = "memory copy";

    internal static readonly Work Ecb = new(Mode.Ecb, 128);
    internal static readonly string WorkName = Ecb.Name;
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
            var m = Message.Create(Ecb, bytes);
            Action copy = Split(threads, bytes, share => m.Source.Span[share].CopyTo(m.Destination.Span[share]));
            copy();
            return m.Source.Span.SequenceEqual(m.Destination.Span)
                ? new(copy, "Span.CopyTo")
                : throw new InvalidOperationException("The copy differs.");
        }

        var trial = Trial.Of(Ecb with { Threads = threads }, bytes);
        return subject == Library ? trial.Admit(Libraries.Ours) : trial.Admit(Libraries.Ours.Describe(Ecb), m =>
        {
            var cipher = BlockCipher.CreateAes(m.Key.Span);
            return new(Split(threads, bytes, share =>
                cipher.EncryptEcb(m.Source.Span[share], m.Destination.Span[share], PaddingMode.None)), cipher.Dispose);
        });
    }

    /// <summary>An equal share for each thread, however little that is.</summary>
    private static Action Split(int threads, int bytes, Action<Range> work)
    {
        var options = new ParallelOptions { MaxDegreeOfParallelism = threads };
        int Start(long share) => 16 * (int)(bytes / 16 * share / threads);
        return threads == 1 ? () => work(..) : () => Parallel.For(0, threads, options, share => work(Start(share)..Start(share + 1)));
    }
}
