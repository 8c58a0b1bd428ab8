using static AesX.Benchmarks.Studies.MulticoreStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class MulticoreSection : Section
{
    /// <summary>Above this share of a copy's rate, the cipher is taken to wait for memory.</summary>
    private const double NearCeiling = 0.8;

    // Table 3 of the paper: the cycles on one to four cores, for each of its sizes.
    private static readonly double[][] Cycles = [[37189, 26917], [69901, 48358, 45664, 49924], [135325, 91428, 85669, 90828], [266173, 177448, 175088, 172687]];

    public override string Study => StudyName;

    public override string Title => "Multicore";

    public override string Paper => "The multicore AES paper";

    public override string Method => $"""
        The paper ran AES in software on a simulator of one to four cores, with 32 to 256 bytes. Here it is AES-128-ECB. "{Library}" is the library's
        `threads` argument, which keeps short inputs on one thread. "{AlwaysSplit}" gives each thread an equal share however small, as the paper does.
        The ceiling is a memory copy, split in the same way among as many threads as suit it best. Efficiency is the speed-up over the number of threads.
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        int[] counts = [.. data.All.Select(result => result.Threads ?? 1).Distinct().Order()];
        int most = counts[^1];
        IReadOnlyList<long> sizes = data.Sizes;
        Estimate? Rate(string subject, long bytes, int threads) => data.Find(WorkName, subject, bytes, threads: threads).Rate();
        Estimate? SpeedUp(string subject, long bytes, int threads) => threads == 1 ? null : Rate(subject, bytes, threads) / Rate(subject, bytes, 1);
        Estimate? Ceiling(long bytes) => counts.Select(threads => Rate(Copy, bytes, threads)).MaxBy(rate => rate?.Value ?? 0);
        static Estimate? Published(int index) => index < 0 ? null : Cycles[index][0] / Cycles[index][1];

        Series[] rates =
        [
            .. from threads in ((int[])[1, 2, 4, most]).Distinct() where counts.Contains(threads) select new Series($"{Library}, {Threads(threads)}", sizes.Select(bytes => Rate(Library, bytes, threads))),
            new($"fastest {Copy}", sizes.Select(Ceiling), IsReference: true),
        ];
        page.Lines("rate", new("Encryption beside a memory copy", "Data", "GB/s", rates) { IsLogarithmic = true }, sizes);
        Series[] speedUps =
        [
            .. from subject in (string[])[Library, AlwaysSplit, Copy] select new Series(subject, sizes.Select(bytes => SpeedUp(subject, bytes, most)), subject == Copy),
            new("published, 2 cores", sizes.Select(bytes => Published(Array.IndexOf(PaperSizes, (int)bytes))), IsReference: true),
        ];
        page.Lines("speed-up", new($"Speed-up on {Threads(most)}", "Data", "Speed-up", speedUps) { Level = 1 }, sizes);
        long[] shown = [.. ((long[])[PaperSizes[^1], 1 << 20, 16 << 20, sizes[^1]]).Distinct().Intersect(sizes)];
        Series[] scaling = [.. shown.Select(bytes => new Series(Text.Size(bytes), counts.Select(threads => Rate(Library, bytes, threads) / Rate(Library, bytes, 1)?.Value)))];
        page.Groups("threads", new("AesX from one thread to all", "Threads", "Speed-up", scaling) { Level = 1 }, counts.Select(threads => $"{threads}"));
        page.Table(
            ["Data", "Threads", "Rate", "Speed-up", "Efficiency", $"Speed-up, {AlwaysSplit}", "Ceiling"],
            from bytes in sizes
            from threads in most == 1 ? counts : counts[1..]
            let speedUp = SpeedUp(Library, bytes, threads)
            select (string[])
            [
                Text.Size(bytes), $"{threads}", Text.Rate(Rate(Library, bytes, threads)), Text.WithBar(speedUp),
                    Text.Value(100 * speedUp / threads, "%"),
                Text.WithBar(SpeedUp(AlwaysSplit, bytes, threads)), Text.Rate(Ceiling(bytes)),
            ]);

        if (most == 1)
        {
            return [Claim.Untestable("More cores are faster", "1.38 to 1.50 times", "needs a second core") with { IsHeadline = true }];
        }

        // Not the first size that passes, but the one from which every size does.
        string From(Func<long, Verdict> test) => sizes.Reverse().TakeWhile(bytes => test(bytes) == Verdict.Holds).ToArray() is [.., long least] ? $"from {Text.Size(least)} on" : "at no size";
        Estimate? OfCeiling(long bytes) => Rate(Library, bytes, most) / Ceiling(bytes);
        long largest = sizes[^1];
        page.Paragraph($"""
            On {Threads(most)}, AesX gains more than 5% {From(bytes => Verdicts.Above(SpeedUp(Library, bytes, most), 1.05))}, and a forced split
            {From(bytes => Verdicts.Above(SpeedUp(AlwaysSplit, bytes, most), 1.05))}. Memory sets the pace, taken as {NearCeiling:0%} of a copy's rate or more,
            {From(bytes => Verdicts.Above(OfCeiling(bytes), NearCeiling))}.
            """);

        Estimate?[] small = [.. PaperSizes.Select(bytes => SpeedUp(AlwaysSplit, bytes, 2))];
        Estimate? large = SpeedUp(Library, largest, most), fourOverTwo = Rate(Library, largest, 4) / Rate(Library, largest, 2);
        string publishedFour = Text.Range(Cycles[1..].Select(cycles => (Estimate?)(cycles[1] / cycles[3])), " times two");
        const string TwoAreBest = "Four cores gain under 10% on two";
        return
        [
            new("Two cores speed up 32 to 256 bytes", Text.Range(PaperSizes.Select((_, index) => Published(index)), " times"), Text.Range(small, " times"),
                Verdicts.All(small.Select(speedUp => Verdicts.Above(speedUp, 1))))
            { IsHeadline = true },
            new("More cores speed up large data", "predicted", $"{Text.WithBar(large, " times")}, on {Text.Size(largest)} and {Threads(most)}", Verdicts.Above(large, 1)) { IsHeadline = true },
            most < 4
                ? Claim.Untestable(TwoAreBest, publishedFour, "needs four cores")
                : new(TwoAreBest, publishedFour, $"{Text.WithBar(fourOverTwo)} on {Text.Size(largest)}", Verdicts.Not(Verdicts.Above(fourOverTwo, 1.1))),
            new("Memory limits the gain", "stalls grow with the cores", $"{Text.WithBar(OfCeiling(largest))} of a copy's rate on {Text.Size(largest)}", Verdicts.Above(OfCeiling(largest), NearCeiling)),
            Claim.Untestable("The simulator's counts of cycles and stalls", $"{Cycles[0][0]:N0} cycles for 32 bytes", "needs that simulator"),
        ];
    }

    private static string Threads(int count) => count == 1 ? "1 thread" : $"{count} threads";
}
