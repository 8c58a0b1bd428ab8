using static AesX.Benchmarks.Harness.ProcessorClass;
using static AesX.Benchmarks.Studies.KeySizeStudy;

namespace AesX.Benchmarks.Studies;

/// <summary>The key-size study under each limit, and the peers under the same.</summary>
public class LowEndStudy() : Study("low-end", "Low-end limits", "Adedeji and Famoriji, under limits")
{
    private static readonly int[] RacedSizes = [64, 16 * 1024];
    private static readonly ProcessorClass[] RacedLimits =
        [WithoutVaesKernels, WithoutGfni, WithoutAvx, WithoutAes, WithoutShuffle, WithoutSimd];

    private static readonly ProcessorClass[] Limits = [Native, .. RacedLimits, Smallest, ThirtyTwoBits];
    private static readonly Work[] Modes = [new(Mode.Gcm), new(Mode.Ctr), .. Directions, new(Mode.Cmac)];
    private static readonly Work[] RacedWorks = [.. Modes.Select(work => work.WithKey(128)), .. Modes];

    public override string Method => """
        The key-size study again, with instruction sets hidden from the runtime; and the peers, in turns with AesX,
        under the same limits. **These are limits on this processor, not an Atom**: its clock, caches and width stay.
        Each job checks that its limit took effect, and names the back end that it got. Without AES instructions AesX is
        bitsliced on long inputs. Chains such as CBC encryption run on byte shuffles, and are slow where there are none.
        "VAES kernels turned off" limits only AesX, which then runs on .NET's intrinsics and maps no machine code.
        """;

    public override IEnumerable<StudyCase> ListCases() =>
    [
        .. from limit in Limits from message in Messages select Entry(Libraries.Ours, message.Work, message.Bytes, limit),
        .. from message in Aes512Messages select Entry(Libraries.Ours, message.Work, message.Bytes, WithoutAes),
        .. Races(Libraries.All, RacedWorks, RacedSizes, RacedLimits),
    ];

    public override string GetProcessKey(StudyCase found) => $"{found.Limit.Id} {found.Race is null}";

    internal override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        string?[] jobs = [.. data.All.Where(result => result.Missing is null).Select(result => result.Job).Distinct()];
        foreach (Work work in Directions)
        {
            Series Rates(int bits) => new($"AES-{bits}", jobs.Select(job => Measured(data, work.WithKey(bits), job).Throughput));
            var chart = new Chart($"CBC {work.Direction} under each limit", "Limit on this processor", "Throughput, GB/s",
                [.. KeyBits.Select(Rates)], IsLogarithmic: true);
            page.Groups(work.Direction, chart, jobs.Select(job => BreakLines(job ?? Native.Description)));
        }

        page.Table(
            ["Limit", "Back end", "Key", "Encryption: throughput", "Average data rate",
             "Decryption: throughput", "Average data rate"],
            from job in jobs
            from bits in KeyBits
            let backend = data.All.First(result => result.Job == job && result.Missing is null).Backend
            let cells = Directions.Select(direction => Measured(data, direction.WithKey(bits), job))
                .SelectMany(rates => (string[])[Text.Rate(rates.Throughput), Text.Rate(rates.AverageDataRate)])
            select (string[])[Text.Literal(job ?? Native.Description), Text.Literal(backend), $"{bits}", .. cells]);
        WriteRaces(page, data, jobs);

        string published = $"{Text.Range(Ratios(work => Published(work).Throughput))} of its throughput";
        var shares = jobs.SelectMany(job => Ratios(work => Measured(data, work, job).Throughput));
        return [Claim.AllBelow("AES-256 is slower than AES-128 under every limit", published, shares).AsHeadline()];
    }

    private static string BreakLines(string label) => label.Replace(", ", ",\n").Replace(" turned", "\nturned");

    private static void WriteRaces(Page page, StudyData data, string?[] jobs)
    {
        string[] works = [.. RacedWorks.Select(work => work.Name)];
        var columns = (
            from job in jobs
            from bytes in RacedSizes
            let ours = works.Select(work => data.Find(work, Libraries.Ours.Name, bytes, job)).ToArray()
            where ours.Any(result => result is not null)
            select (Name: $"{job?.Replace("128-bit vectors, ", "")}, {Text.Size(bytes)}", Ours: ours,
                Best: works.Select(work => data.FindBestPeer(work, bytes, job)).ToArray())).ToArray();
        if (columns.Length == 0)
        {
            return;
        }

        string[] names = [.. columns.Select(column => BreakLines(column.Name.Replace(" and ", " +\n")))];
        page.HeatMap("peers", new("AesX's speed over the fastest peer's, under the same limit", works, names,
            (row, column) => columns[column].Ours[row].SpeedOver(columns[column].Best[row])));
        page.Table(
            ["Limit and size", "Work", "AesX", "Fastest peer", "AesX over it"],
            from column in columns
            from row in works.Select((work, index) => (Work: work, Ours: column.Ours[index], Best: column.Best[index]))
            select (string[])
            [
                Text.Literal(column.Name), row.Work, Text.Rate(row.Ours.Rate()), Text.Literal(row.Best?.Backend),
                Text.WithBar(row.Ours.SpeedOver(row.Best)),
            ]);
    }
}
