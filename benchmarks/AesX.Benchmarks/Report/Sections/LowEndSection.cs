using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Studies;
using static AesX.Benchmarks.Studies.KeySizeStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class LowEndSection : Section
{
    public override string Study => LowEndStudy.StudyName;

    public override string Title => "Low-end limits";

    public override string Paper => "Adedeji and Famoriji, under limits";

    public override string Method => """
        The key-size study again, with instruction sets hidden from the runtime; and the peers, in turns with AesX, under the same limits.
        **These are limits on this processor, not an Atom**: its clock,
        caches and width stay. Each job checks that its limit took effect, and names the back end that it got. Without AES instructions AesX is
        bitsliced, which needs many blocks at once, and CBC encryption offers one.
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        string?[] jobs = [.. data.All.Where(result => result.Missing is null).Select(result => result.Job).Distinct()];
        static string Name(string? job) => job ?? ProcessorClass.Native.Description;
        foreach (Work direction in Directions)
        {
            string name = KeySizeSection.NameDirection(direction);
            Series[] series = [.. KeyBits.Select(bits => new Series($"AES-{bits}", jobs.Select(job => KeySizeRates.Measured(data, direction, bits, job).Throughput)))];
            page.Groups(name, new($"CBC {name} under each limit", "Limit on this processor", "Throughput, GB/s", series) { IsLogarithmic = true }, jobs.Select(job => Name(job).Replace(", ", ",\n")));
        }

        page.Table(
            ["Limit", "Back end", "Key", "Encryption: throughput", "Average data rate", "Decryption: throughput", "Average data rate"],
            from job in jobs
            from bits in KeyBits
            let backend = data.All.First(result => result.Job == job && result.Missing is null).Backend
            let rates = Directions.Select(direction => KeySizeRates.Measured(data, direction, bits, job))
            select (string[])[Text.Literal(Name(job)), Text.Literal(backend), $"{bits}",
                .. rates.SelectMany(rate => (string[])[Text.Rate(rate.Throughput), Text.Rate(rate.AverageDataRate)])]);

        WriteRaces(page, data, jobs);
        Estimate?[] shares =
            [.. from job in jobs from direction in Directions select KeySizeRates.Measured(data, direction, 256, job).Throughput / KeySizeRates.Measured(data, direction, 128, job).Throughput];
        return
        [
            new(
                "AES-256 is slower than AES-128 under every limit",
                $"{Text.Range(Directions.Select(direction => KeySizeRates.Published(direction, 256).Throughput / KeySizeRates.Published(direction, 128).Throughput))} of its throughput",
                Text.Range(shares), Verdicts.All(shares.Select(share => Verdicts.Above(1 / share, 1))))
            { IsHeadline = true },
        ];
    }

    private static void WriteRaces(Page page, StudyData data, string?[] jobs)
    {
        string[] works = [.. LowEndStudy.RacedWorks.Select(work => work.Name)];
        (string? Job, int Bytes)[] columns =
            [.. from job in jobs from bytes in LowEndStudy.RacedSizes where works.Any(
                work => data.Find(work, Subject, bytes, job) is not null) select (job, bytes)];
        if (columns.Length == 0)
        {
            return;
        }

        Estimate? Ratio(int row, int column) =>
            PeersSection.OverBest(data, works[row], Subject, columns[column].Bytes, columns[column].Job);
        string[] names =
            [.. columns.Select(column =>
                $"{column.Job?.Replace("128-bit vectors, ", "", StringComparison.Ordinal)}, {Text.Size(column.Bytes)}")];
        const string Title = "AesX's speed over the fastest peer's, under the same limit";
        page.Picture(
            "peers", Title, new HeatMap(Title, works,
                [.. names.Select(name => name.Replace(" and ", "+", StringComparison.Ordinal))], [new("", Ratio)]).Draw);
        page.Table(
            ["Limit and size", "Work", "AesX", "Fastest peer", "AesX over it"],
            from column in columns.Index()
            from work in works.Index()
            select (string[])
            [
                Text.Literal(names[column.Index]), work.Item,
                    Text.Rate(data.Find(work.Item, Subject, column.Item.Bytes, column.Item.Job).Rate()),
                Text.Literal(PeersSection.FindBest(data, work.Item, column.Item.Bytes, column.Item.Job)?.Backend),
                    Text.WithBar(Ratio(work.Index, column.Index)),
            ]);
    }
}
