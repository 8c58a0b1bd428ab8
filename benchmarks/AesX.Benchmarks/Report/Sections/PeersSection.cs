using AesX.Benchmarks.Contenders;
using static AesX.Benchmarks.Contenders.PeerModes;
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
        AES-256 on one thread, under a key that is already expanded. AesX runs without VAES, which is the default, and with it.
        In CTR, ECB and CBC, OpenSSL and BouncyCastle carry on one stream, while AesX and .NET start a message in each call.
        An XTS sector is the whole data, up to 16 MiB. A ratio is AesX's speed over the peer's. **A loss of more than 5%, error bar and all, is in bold.**
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        string[] works = [.. data.All.Select(result => result.Work).Distinct()];
        string[] ours = [.. ((string[])[Ours, OursWithVaes]).Where(subject => subject == Ours || data.All.Any(result => result.Subject == subject && result.Missing is null))];
        IReadOnlyList<long> sizes = data.Sizes;
        Estimate? Ratio(string work, string own, string peer, long bytes) => data.Find(work, own, bytes).Rate() / data.Find(work, peer, bytes).Rate();
        static bool Wins(Estimate? ratio) => Verdicts.Above(ratio, Tolerance) == Verdict.Holds;
        static bool Loses(Estimate? ratio) => Wins(1 / ratio);
        static string Vaes(string own) => own == Ours ? "without" : "with";

        page.Table(
            ["Against", "Version", "VAES", "Wins", "Ties", "Losses", "Ratios"],
            from peer in Peers
            from own in ours
            let ratios = (from work in works from bytes in sizes select Ratio(work, own, peer, bytes)).Where(ratio => ratio is not null).ToArray()
            where ratios.Length > 0
            select (string[])
            [
                peer, Text.Literal(data.All.First(result => result.Subject == peer && result.Missing is null).Backend), Vaes(own), $"{ratios.Count(Wins)}",
                $"{ratios.Count(ratio => !Wins(ratio) && !Loses(ratio))}", $"{ratios.Count(Loses)}", Text.Range(ratios),
            ]);
        foreach (string work in works)
        {
            string name = string.Concat(work.ToLowerInvariant().Select(letter => char.IsAsciiLetterOrDigit(letter) ? letter : '-'));
            Series Line(string subject) => new(subject == Ours ? "AesX without VAES" : subject, sizes.Select(bytes => data.Find(work, subject, bytes).Rate()));
            page.Lines(name, new(work, "Data", "GB/s", [.. Subjects.Select(Line)]), sizes);

            string[] present = [.. Peers.Where(peer => sizes.Any(bytes => Ratio(work, Ours, peer, bytes) is not null))];
            page.Table(
                [Text.Literal(work), "VAES", "AesX, GB/s", .. present.Select(peer => $"Over {peer}"), $"Bytes allocated: {string.Join(", ", present.Prepend(Ours))}"],
                from own in ours
                from bytes in sizes
                select (string[])
                [
                    Text.Size(bytes), Vaes(own), Text.WithBar(data.Find(work, own, bytes).Rate()),
                    .. present.Select(peer => Ratio(work, own, peer, bytes)).Select(ratio => Loses(ratio) ? $"**{Text.WithBar(ratio)}**" : Text.WithBar(ratio)),
                    string.Join(", ", present.Prepend(own).Select(subject => data.Find(work, subject, bytes)?.AllocatedBytes is { } allocated ? $"{allocated:0}" : Text.Missing)),
                ]);
        }

        Claim Compare(PeerMode mode, string own, string peer, int bytes, bool mustWin)
        {
            string work = mode.Name(KeyBits);
            Estimate? ratio = Ratio(work, own, peer, bytes);
            string statement = $"{own} {(mustWin ? "beats" : "keeps up with")} {peer} in {work.Replace(" encryption", "", StringComparison.Ordinal)} on {Text.Size(bytes)}";
            return new(statement, "", Text.WithBar(ratio, " times"), Verdicts.Above(ratio, mustWin ? Tolerance : 1 / Tolerance)) { IsHeadline = true };
        }

        return
        [
            Compare(PeerMode.GcmEncrypt, Ours, DotNet, Short, mustWin: true),
            Compare(PeerMode.GcmEncrypt, Ours, DotNet, Bulk, mustWin: true),
            Compare(PeerMode.GcmEncrypt, Ours, OpenSslName, Bulk, mustWin: false),
            Compare(PeerMode.Ctr, Ours, OpenSslName, Bulk, mustWin: false),
            .. from own in ours[1..] from mode in (PeerMode[])[PeerMode.GcmEncrypt, PeerMode.Ctr] select Compare(mode, own, OpenSslName, Bulk, mustWin: true),
        ];
    }
}
