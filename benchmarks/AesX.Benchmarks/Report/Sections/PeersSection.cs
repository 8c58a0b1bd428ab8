using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Peers;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class PeersSection : Section
{
    /// <summary>Closer than this is a tie.</summary>
    private const double Tolerance = 1.05;

    private const int Short = 64, Bulk = 16 * 1024;

    private static readonly string Ours = Libraries.Ours.Name, OursWithVaes = Libraries.OursWithVaes.Name;

    public override string Study => PeersStudy.StudyName;

    public override string Title => "Peers";

    public override string Paper => "AesX's own";

    public override string Method => """
        AES-256 on one thread. Every library starts a new message in each call, under a key that it has expanded before unless the row says
        "new key". In "shared" a second thread does the same, on the same object in AesX and on its own in the others. No peer has XAES, so each
        builds it from its ECB and GCM. An XTS sector is the whole data, up to 16 MiB. AesX runs without VAES, which is the default, and with it.
        """;

    /// <summary>The fastest of the other libraries, by its median, or null if none ran.</summary>
    public static Measurement? FindBest(StudyData data, string work, long bytes, string? job = null) =>
        Libraries.Others.Select(peer => data.Find(work, peer.Name, bytes, job))
            .Where(result => result is { Missing: null }).MinBy(result => result.Time()?.Value);

    public static Estimate? OverBest(StudyData data, string work, string own, long bytes, string? job = null) =>
        data.Find(work, own, bytes, job).SpeedOver(FindBest(data, work, bytes, job));

    public static void WriteOverview(Page page, StudyData data)
    {
        string[] works = [.. data.All.Select(result => result.Work).Distinct()];
        IReadOnlyList<long> sizes = data.Sizes;
        HeatMap.Panel[] panels =
            [.. ListOurs(data).Select(
                own => new HeatMap.Panel(Describe(own), (row, column) => OverBest(data, works[row], own, sizes[column])))];
        page.Picture("heat-map", "AesX's speed over the fastest peer's",
            new HeatMap("AesX's speed over the fastest peer's", works, [.. sizes.Select(Text.Size)], panels).Draw);
        IEnumerable<string?> versions = Libraries.Others.Select(
            peer => data.All.FirstOrDefault(result => result.Subject == peer.Name && result.Missing is null)?.Backend);
        page.Paragraph(
            $"Blue is ahead and orange behind; an empty cell has no such size, or no peer. The peers: {Text.Literal(string.Join("; ", versions.OfType<string>()))}.");
        if (data.All.Any(result => result is { Missing: null, IsInterleaved: false }))
        {
            page.Paragraph(
                "**This run did not time the libraries in turns.** It may also have spared some peers the start of a message, and made .NET expand its key.");
        }
    }

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        string[] ours = ListOurs(data);
        foreach (IGrouping<string, Measurement> results in data.All.GroupBy(result => result.Work))
        {
            string work = results.Key,
                name = string.Concat(work.ToLowerInvariant().Replace(",", "", StringComparison.Ordinal)
                .Select(letter => char.IsAsciiLetterOrDigit(letter) ? letter : '-'));
            long[] sizes = [.. results.Select(result => result.Bytes).Distinct().Order()];
            page.Lines(name,
                new(work, "Data", "GB/s",
                [.. Libraries.All.Select(peer =>
                new Series(Describe(peer.Name), sizes.Select(bytes => data.Find(work, peer.Name, bytes).Rate())))]), sizes);

            string[] present =
                [.. Libraries.Others.Select(peer => peer.Name)
                    .Where(peer => results.Any(result => result.Subject == peer && result.Missing is null))];
            page.Table(
                [Text.Literal(work), "VAES", "AesX", .. present.Select(peer => $"Over {peer}"),
                    $"Bytes allocated: {string.Join(", ", present.Prepend(Ours))}"],
                from own in ours
                from bytes in sizes
                let ratios = present.Select(peer => data.Find(work, own, bytes).SpeedOver(data.Find(work, peer, bytes)))
                select (string[])
                [
                    Text.Size(bytes), own == Ours ? "without" : "with", Text.Rate(data.Find(work, own, bytes).Rate()),
                    .. ratios.Select(ratio => Verdicts.Above(1 / ratio, Tolerance) == Verdict.Holds
                        ? $"**{Text.WithBar(ratio)}**"
                        : Text.WithBar(ratio)),
                    string.Join(", ", present.Prepend(own).Select(subject => data.Find(work, subject, bytes)?.AllocatedBytes is { } allocated ? $"{allocated:0}" : Text.Missing)),
                ]);
        }

        Claim Beats(Mode mode, string own, int bytes, string? peer = null)
        {
            string work = new Work(mode).Name;
            Measurement? rival = peer is null ? FindBest(data, work, bytes) : data.Find(work, peer, bytes);
            Estimate? ratio = data.Find(work, own, bytes).SpeedOver(rival);
            string statement = $"{own} beats {peer ?? "every peer"} in AES-256-{new Work(mode).ModeName} on {Text.Size(bytes)}";
            return new(statement, "", Text.WithBar(ratio, " times") +
                (ratio is null ? "" : $", against {Text.Literal(rival?.Backend)}"), Verdicts.Above(ratio, Tolerance));
        }

        return
        [
            Beats(Mode.Gcm, Ours, Short, Libraries.DotNet.Name),
            Beats(Mode.Gcm, Ours, Short),
            .. from own in ours from mode in (Mode[])[Mode.Gcm, Mode.Ctr] select Beats(mode, own, Bulk),
        ];
    }

    private static string Describe(string subject) => subject == Ours ? "AesX without VAES" : subject;

    private static string[] ListOurs(StudyData data) =>
        data.All.Any(result => result.Subject == OursWithVaes && result.Missing is null) ? [Ours, OursWithVaes] : [Ours];
}
