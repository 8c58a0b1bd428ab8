using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Results;
using static AesX.Benchmarks.Studies.KeySizeStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class KeySizeSection : Section
{
    public override string Study => StudyName;

    public override string Title => "Key size";

    public override string Paper => "Adedeji and Famoriji, on key size";

    public override string Method => """
        Adedeji and Famoriji, *Investigating the Effects of varying the Key Size on the Performance of AES Algorithm for Encryption of Data
        over a Communication Channel*, timed C# code on an Atom N270. They name no mode, so this is CBC, the default of .NET, on one thread.
        Throughput is the total size over the total time; the average data rate is the mean of size over time.
        """;

    public static string NameDirection(Work direction) => direction.Decrypts ? "decryption" : "encryption";

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        Measurement? Find(Work direction, int bits, int bytes) => data.Find((direction with { KeyBits = bits }).Name, Subject, bytes);
        KeySizeRates Here(Work direction, int bits) => KeySizeRates.Measured(data, direction, bits);
        var rows = (from direction in Directions from bits in KeyBits select (Direction: direction, Bits: bits, Name: $"AES-{bits} {NameDirection(direction)}")).ToArray();

        page.Lines(
            "time",
            new("Time for one message", "Data", "Milliseconds", [.. rows.Select(row => new Series(row.Name, Sizes.Select(bytes => Find(row.Direction, row.Bits, bytes).Time() / 1e6)))]) { IsLogarithmic = true },
            [.. Sizes.Select(bytes => (long)bytes)]);
        page.Table(
            ["Milliseconds", .. Sizes.Select(bytes => Text.Size(bytes))],
            rows.SelectMany(row => (IEnumerable<string>[])
            [
                [row.Name, .. Sizes.Select(bytes => Text.Value(Find(row.Direction, row.Bits, bytes).Time() / 1e6))],
                ["published", .. KeySizePaper.GetMilliseconds(row.Direction, row.Bits).Select(time => $"{time}")],
            ]));

        Series Relative(string source, Work direction, Func<Work, int, KeySizeRates> rates) => new(
            $"{NameDirection(direction)}, {source}", KeyBits.Select(bits => rates(direction, bits).Throughput / rates(direction, 128).Throughput?.Value), IsReference: source != "here");
        page.Groups(
            "throughput",
            new("Throughput, as a share of AES-128's", "Key", "Share",
                [.. Directions.SelectMany(direction => (Series[])[Relative("published", direction, KeySizeRates.Published), Relative("here", direction, Here)])]),
            KeyBits.Select(bits => $"AES-{bits}"));
        page.Table(
            ["", "Throughput", "Published", "Average data rate", "Published", "CPU seconds per GB", "Joules per GB"],
            from row in rows
            let here = Here(row.Direction, row.Bits)
            let published = KeySizeRates.Published(row.Direction, row.Bits)
            let largest = Find(row.Direction, row.Bits, Sizes[^1])
            select (string[])
            [
                row.Name, Text.Rate(here.Throughput), Text.Rate(published.Throughput), Text.Rate(here.AverageDataRate),
                    Text.Rate(published.AverageDataRate),
                Text.WithBar(largest.CpuSecondsPerGB()), Text.WithBar(largest.JoulesPerGB()),
            ]);
        page.Footnote(
            "CPU time and energy are for 1000 KB. Energy is the whole processor's, and needs readable RAPL counters under Linux.");

        Claim Falls(string name, Func<KeySizeRates, Estimate?> rate, bool isHeadline)
        {
            string Spread(Func<Work, int, KeySizeRates> rates) => Text.Range(Directions.Select(direction => rate(rates(direction, 256)) / rate(rates(direction, 128))));
            return new(
                $"A longer key lowers {name}", $"AES-256 has {Spread(KeySizeRates.Published)} of AES-128's", Spread(Here),
                Verdicts.All(KeySizeRates.Steps(Here, rate).Select(step => Verdicts.Above(step, 1))))
            { IsHeadline = isHeadline };
        }

        Claim Costs(string statement, string published, Func<Measurement?, Estimate?> cost)
        {
            Estimate?[] ratios = [.. Directions.Select(direction => cost(Find(direction, 256, Sizes[^1])) / cost(Find(direction, 128, Sizes[^1])))];
            return new(statement, published, Text.Range(ratios, " times AES-128's"), Verdicts.All(ratios.Select(ratio => Verdicts.Above(ratio, 1))));
        }

        return
        [
            Falls("throughput", rates => rates.Throughput, isHeadline: true),
            Falls("the average data rate", rates => rates.AverageDataRate, isHeadline: false),
            Costs("AES-256 takes more CPU time", "no figure", Measurements.CpuSecondsPerGB),
            Costs("AES-256 takes more energy", "inferred from throughput", Measurements.JoulesPerGB),
            Claim.Untestable("An Atom N270's own speed",
                Text.Rate(KeySizeRates.Published(Directions[0], 128).Throughput), "needs that processor"),
        ];
    }
}
