namespace AesX.Benchmarks.Studies;

/// <summary>Adedeji and Famoriji name no mode. They wrote in C#, whose default is CBC.</summary>
public class KeySizeStudy() : Study("key-size", "Key size", "Adedeji and Famoriji, on key size")
{
    internal static readonly int[] KeyBits = [128, 192, 256];
    internal static readonly Work[] Directions = new Work(Mode.Cbc).BothDirections;

    /// <summary>The paper has no AES-512. It is timed on the same messages for the table that opens the report.</summary>
    internal static readonly Work[] Aes512 = new Work(Mode.Cbc, KeyBits: 512) { BlockBits = 512 }.BothDirections;

    /// <summary>The paper's own arithmetic shows that its KB has 1,000 bytes.</summary>
    private static readonly int[] Sizes = [40_000, 70_000, 100_000, 550_000, 800_000, 1_000_000];

    public override string Method => """
        Adedeji and Famoriji, *Investigating the Effects of varying the Key Size on the Performance of AES Algorithm for
        Encryption of Data over a Communication Channel*, timed C# code on an Atom N270. They name no mode, so this is
        CBC, the default of .NET, on one thread. Throughput is the total size over the total time; the average data rate
        is the mean of size over time.
        """;

    /// <summary>Key sizes are innermost, so that those which a claim compares are timed close together.</summary>
    internal static IEnumerable<(Work Work, int Bytes)> Messages =>
        from direction in Directions from bytes in Sizes from bits in KeyBits select (direction.WithKey(bits), bytes);

    internal static IEnumerable<(Work Work, int Bytes)> Aes512Messages =>
        from work in Aes512 from bytes in SizesFor(work) select (work, bytes);

    internal static int LargestMessage => Sizes[^1];

    public override IEnumerable<StudyCase> ListCases() =>
        Messages.Concat(Aes512Messages).Select(message => Entry(Libraries.Ours, message.Work, message.Bytes));

    internal static DataRates Published(Work work) =>
        DataRates.Of(Sizes.Zip(PublishedMilliseconds(work).Select(time => (Estimate?)(time * 1e6))));

    internal static DataRates Measured(StudyData data, Work work, string? job = null) =>
        DataRates.Of(SizesFor(work).Select(bytes => (bytes, data.Find(work.Name, Libraries.Ours.Name, bytes, job).Time())));

    /// <summary>A quantity under one key size over the same under another, in each direction.</summary>
    internal static IEnumerable<Estimate?> Ratios(Func<Work, Estimate?> quantity, int bits = 256, int over = 128) =>
        Directions.Select(direction => quantity(direction.WithKey(bits)) / quantity(direction.WithKey(over)));

    internal override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        Work[] works = [.. Directions.SelectMany(direction => KeyBits.Select(direction.WithKey))];
        static string Label(Work work) => $"AES-{work.KeyBits} {work.Direction}";
        Measurement? Find(Work work, int bytes) => data.Find(work.Name, Libraries.Ours.Name, bytes);
        Measurement? Largest(Work work) => Find(work, Sizes[^1]);
        DataRates Here(Work work) => Measured(data, work);

        Series[] times = [.. works.Select(work => new Series(Label(work), Sizes.Select(n => Find(work, n).Time() / 1e6)))];
        page.Lines("time", new("Time for one message", "Data", "Milliseconds", times, IsLogarithmic: true), [.. Sizes]);
        page.Table(["Milliseconds", .. Sizes.Select(bytes => Text.Size(bytes))], works.Zip(times, (work, here) => (string[][])
        [
            [here.Name, .. here.Values.Select(time => Text.Value(time))],
            ["published", .. PublishedMilliseconds(work).Select(time => $"{time}")],
        ]).SelectMany(pair => pair));

        Series Shares(Work direction, string source, Func<Work, DataRates> rates) => new(
            $"{direction.Direction}, {source}",
            KeyBits.Select(bits => rates(direction.WithKey(bits)).Throughput / rates(direction.WithKey(128)).Throughput?.Value),
            IsReference: source != "here");
        Series[] shares =
            [.. Directions.SelectMany(work => (Series[])[Shares(work, "published", Published), Shares(work, "here", Here)])];
        page.Groups("throughput", new("Throughput, as a share of AES-128's", "Key", "Share", shares),
            KeyBits.Select(bits => $"AES-{bits}"));
        page.Table(["", "Throughput", "Published", "Average data rate", "Published", "CPU seconds per GB", "Joules per GB"],
            works.Select(work => (string[])
            [
                Label(work), Text.Rate(Here(work).Throughput), Text.Rate(Published(work).Throughput),
                Text.Rate(Here(work).AverageDataRate), Text.Rate(Published(work).AverageDataRate),
                Text.WithBar(Largest(work).CpuSecondsPerGB()), Text.WithBar(Largest(work).JoulesPerGB()),
            ]));
        page.Footnote(
            "CPU time and energy are for 1000 KB. " +
            "Energy is the whole processor's, and needs readable RAPL counters under Linux.");

        // Each key size must be slower than the one before.
        Claim Falls(string name, Func<DataRates, Estimate?> rate) => new(
            $"A longer key lowers {name}", $"AES-256 has {Text.Range(Ratios(work => rate(Published(work))))} of AES-128's",
            Text.Range(Ratios(work => rate(Here(work)))),
            Verdicts.AllAbove([.. Ratios(work => rate(Here(work)), 128, 192), .. Ratios(work => rate(Here(work)), 192, 256)]));
        Claim Costs(string what, string published, Func<Measurement?, Estimate?> cost) =>
            Claim.AllAbove($"AES-256 takes more {what}", published, Ratios(work => cost(Largest(work))), " times AES-128's");
        return
        [
            Falls("throughput", rates => rates.Throughput).AsHeadline(),
            Falls("the average data rate", rates => rates.AverageDataRate),
            Costs("CPU time", "no figure", Measurements.CpuSecondsPerGB),
            Costs("energy", "inferred from throughput", Measurements.JoulesPerGB),
            Claim.Untestable("An Atom N270's own speed", Text.Rate(Published(works[0]).Throughput), "needs that processor"),
        ];
    }

    /// <summary>The paper's sizes, cut to whole blocks.</summary>
    private static IEnumerable<int> SizesFor(Work work) => Sizes.Select(bytes => bytes - (bytes % (work.BlockBits / 8)));

    /// <summary>Tables 1 and 2 of the paper, for each of its sizes.</summary>
    private static double[] PublishedMilliseconds(Work work) => (work.Decrypts, work.KeyBits) switch
    {
        (false, 128) => [29, 80, 90, 140, 190, 300],
        (false, 192) => [47, 88, 102, 177, 251, 304],
        (false, _) => [58, 96, 118, 188, 274, 318],
        (true, 128) => [30, 82, 93, 145, 200, 302],
        (true, 192) => [48, 90, 105, 180, 260, 304],
        (true, _) => [62, 100, 120, 189, 280, 322],
    };
}
