using AesX.Benchmarks.Contenders;
using static AesX.Benchmarks.Studies.PeersStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class PeersSection : Section
{
    /// <summary>Closer than this is a tie.</summary>
    private const double Tolerance = 1.05;

    private const int Short = 64, Bulk = 16 * 1024;

    public override string Study => StudyName;

    public override string Title => "Peers";

    public override string Method => """
        AES-256 on one thread, under a key that is already expanded. Outside GCM, OpenSSL and BouncyCastle carry on one stream, while AesX and .NET
        start a message in each call. A ratio is AesX's speed over the peer's. **A loss of more than 5%, error bar and all, is in bold.**
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        string[] works = [.. data.All.Select(result => result.Work).Distinct()], peers = Subjects[1..];
        IReadOnlyList<long> sizes = data.Sizes;
        Estimate? Ratio(string work, string peer, long bytes) => data.Find(work, Ours, bytes).Rate() / data.Find(work, peer, bytes).Rate();
        static bool Wins(Estimate? ratio) => Verdicts.Above(ratio, Tolerance) == Verdict.Holds;
        static bool Loses(Estimate? ratio) => Wins(1 / ratio);

        page.Table(
            ["Against", "Version", "Wins", "Ties", "Losses", "Ratios"],
            from peer in peers
            let ratios = (from work in works from bytes in sizes select Ratio(work, peer, bytes)).Where(ratio => ratio is not null).ToArray()
            where ratios.Length > 0
            select (string[])
            [
                peer, Text.Literal(data.All.First(result => result.Subject == peer && result.Missing is null).Backend), $"{ratios.Count(Wins)}",
                $"{ratios.Count(ratio => !Wins(ratio) && !Loses(ratio))}", $"{ratios.Count(Loses)}", Text.Range(ratios),
            ]);
        foreach (string work in works)
        {
            string name = string.Concat(work.ToLowerInvariant().Select(letter => char.IsAsciiLetterOrDigit(letter) ? letter : '-'));
            page.Lines(name, new(work, "Data", "GB/s", [.. Subjects.Select(subject => new Series(subject, sizes.Select(bytes => data.Find(work, subject, bytes).Rate())))]), sizes);

            string[] present = [.. peers.Where(peer => sizes.Any(bytes => Ratio(work, peer, bytes) is not null))];
            page.Table(
                [Text.Literal(work), "AesX, GB/s", .. present.Select(peer => $"Over {peer}"), $"Bytes allocated: {string.Join(", ", present.Prepend(Ours))}"],
                from bytes in sizes
                select (string[])
                [
                    Text.Size(bytes), Text.WithBar(data.Find(work, Ours, bytes).Rate()),
                    .. present.Select(peer => Ratio(work, peer, bytes)).Select(ratio => Loses(ratio) ? $"**{Text.WithBar(ratio)}**" : Text.WithBar(ratio)),
                    string.Join(", ", present.Prepend(Ours).Select(subject => data.Find(work, subject, bytes)?.AllocatedBytes is { } allocated ? $"{allocated:0}" : Text.Missing)),
                ]);
        }

        Claim Compare(string work, string peer, int bytes, bool mustWin)
        {
            Estimate? ratio = Ratio(work, peer, bytes);
            string statement = $"AesX {(mustWin ? "beats" : "keeps up with")} {peer} in {work.Replace(" encryption", "", StringComparison.Ordinal)} on {Text.Size(bytes)}";
            return new(statement, "", Text.WithBar(ratio, " times"), Verdicts.Above(ratio, mustWin ? Tolerance : 1 / Tolerance)) { IsHeadline = true };
        }

        return
        [
            Compare(GcmEncryption, DotNet, Short, mustWin: true),
            Compare(GcmEncryption, DotNet, Bulk, mustWin: true),
            Compare(GcmEncryption, OpenSslName, Bulk, mustWin: false),
            Compare(Work.Ctr.Name(256), OpenSslName, Bulk, mustWin: false),
        ];
    }
}
