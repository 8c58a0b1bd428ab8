using System.Text.RegularExpressions;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-256 in each mode and direction, in turns with the other libraries.</summary>
public class PeersStudy() : Study(StudyName, "Peers", "AesX's own")
{
    internal const string StudyName = "peers";

    /// <summary>Closer than this is a tie.</summary>
    private const double Tolerance = 1.05;

    private const int Short = 64, Bulk = 16 * 1024;

    private static readonly string Ours = Libraries.Ours.Name;

    /// <summary>Powers of four, and sizes with a tail: a token, a record, a packet and a page with a little more.</summary>
    private static readonly int[] Sizes =
        [.. Enumerable.Range(0, 12).Select(step => 16 << (2 * step)).Concat([100, 500, 1420, 4099]).Order()];

    /// <summary>What the docs recommend for a short message.</summary>
    internal static readonly Work[] Seals = [new(Mode.Gcm) { DrawsNonce = true }, new(Mode.Xaes) { DrawsNonce = true }];

    /// <summary>What the docs recommend for a long message.</summary>
    internal static readonly Work[] Streams = new Work(Mode.Gcm) { IsStream = true }.BothDirections;

    /// <summary>These differ from plain GCM only by a fixed cost, which long messages hide.</summary>
    private static readonly Work[] WithFixedCosts =
    [
        .. new Work(Mode.Gcm) { AssociatedBytes = 13 }.BothDirections,
        .. new Work(Mode.Gcm) { HasNewKey = true }.BothDirections,
        new(Mode.Gcm) { IsShared = true },
        .. new Work(Mode.Xaes).BothDirections,
        .. Seals,
    ];

    /// <summary>The heat map covers every work, so the report's README plots only these. The HTML plots them all.</summary>
    private static readonly string[] PlottedInSummary =
        [new Work(Mode.Gcm).Name, new Work(Mode.Gcm, Decrypts: true).Name, new Work(Mode.Ctr).Name];

    /// <summary>Each is a chain but for CFB decryption, so a few sizes show all that there is to see.</summary>
    internal static IEnumerable<Work> OfOtherPrograms =>
        from mode in (Mode[])[Mode.Ccm, Mode.Siv, Mode.Cfb, Mode.Cfb8, Mode.Ofb]
        from work in new Work(mode) { AssociatedBytes = mode is Mode.Ccm or Mode.Siv ? 13 : 0 }.BothDirections
        select work;

    public override string Method => """
        AES-256 on one thread. Every library starts a new message in each call, under a key that it has expanded before
        unless the row says "new key". In "shared" a second thread does the same, on the same object in AesX and on its
        own in the others. No peer has XAES, so each builds it from its ECB and GCM. An XTS sector is the whole data, up
        to 16 MiB. "In pieces" is AesX's `IncrementalGcm` on 64 KiB at a time, beside the others' single call.
        "Random nonce" is AesX's `SealInto`; the others call `RandomNumberGenerator.Fill` and then encrypt. "As a stream" is
        `Cobblestone` from a `MemoryStream` to `Stream.Null`, with its key derivation, beside the others' single call.
        AesX runs with no set-up call, on the back end that the run names. To beat a peer is to be more than 5% faster.
        """;

    public override IEnumerable<StudyCase> ListCases() =>
    [
        .. Races(Libraries.All, new Work(Mode.Gcm).BothDirections, Sizes),
        .. Races(Libraries.All, WithFixedCosts, [.. Sizes.Where(bytes => bytes <= Bulk)]),
        .. ((Mode[])[Mode.GcmSiv, Mode.Ctr, Mode.Ecb, Mode.Cbc, Mode.Xts, Mode.Cmac])
            .SelectMany(mode => Races(Libraries.All, new Work(mode).BothDirections, Sizes)),
        .. Races(Libraries.All, new Work(Mode.Gcm) { HasNewKey = true, IsInPieces = true }.BothDirections, [1 << 20]),
        .. Races(Libraries.All, Streams, [64 << 10, 1 << 20, 16 << 20]),
        .. Races(Libraries.All, OfOtherPrograms, [Short, 1420, Bulk]),
        .. Races(Libraries.All, new Work(Mode.Wrap) { HasNewKey = true }.BothDirections, [Short]),
    ];

    public override string GetProcessKey(StudyCase found) => found.Id.Work;

    /// <summary>The heat map that opens the report.</summary>
    internal static void WriteOverview(Page page, StudyData data)
    {
        string[] works = [.. data.All.Select(result => result.Work).Distinct()];
        long[] sizes = data.Sizes;
        Estimate? Ratio(int row, int column) =>
            data.Find(works[row], Ours, sizes[column]).SpeedOver(data.FindBestPeer(works[row], sizes[column]));
        page.HeatMap("heat-map", new("AesX's speed over the fastest peer's", works, [.. sizes.Select(Text.Size)], Ratio));
        var versions = Libraries.Others.Select(peer => FirstTimed(data.All, peer.Name)?.Backend).OfType<string>();
        page.Paragraph("Blue is ahead and orange behind; an empty cell has no such size, or no peer. " +
            $"The peers: {Text.Literal(string.Join("; ", versions))}.");
        if (data.All.Any(result => result is { Missing: null, IsInterleaved: false }))
        {
            page.Paragraph("**This run did not time the libraries in turns.** " +
                "It may also have spared some peers the start of a message, and made .NET expand its key.");
        }
    }

    internal override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        foreach (IGrouping<string, Measurement> results in data.All.GroupBy(result => result.Work))
        {
            WriteWork(page, data, results.Key, results);
        }

        Claim Beats(Work work, int bytes, string? peer = null)
        {
            Measurement? rival = peer is null ? data.FindBestPeer(work.Name, bytes) : data.Find(work.Name, peer, bytes);
            Estimate? ratio = data.Find(work.Name, Ours, bytes).SpeedOver(rival);
            return Claim.Above($"{Ours} beats {peer ?? "every peer"} in AES-256-{work.ModeName} on {Text.Size(bytes)}", "",
                ratio, Tolerance, " times", remark: ratio is null ? "" : $", against {Text.Literal(rival?.Backend)}");
        }

        return
        [
            Beats(new(Mode.Gcm), Short, Libraries.DotNet.Name),
            Beats(new(Mode.Gcm), Short),
            Beats(new(Mode.Gcm), Bulk),
            Beats(new(Mode.Ctr), Bulk),
        ];
    }

    private static void WriteWork(Page page, StudyData data, string work, IEnumerable<Measurement> results)
    {
        long[] sizes = results.ListSizes();
        Series Rates(Peer peer) => new(peer.Name, sizes.Select(bytes => data.Find(work, peer.Name, bytes).Rate()));
        string figure = Regex.Replace(work.ToLowerInvariant().Replace(",", ""), "[^a-z0-9]", "-");
        if (sizes.Length > 1)
        {
            page.Lines(figure, new(work, "Data", "GB/s", [.. Libraries.All.Select(Rates)]), sizes, !PlottedInSummary.Contains(work));
        }

        string[] peers = [.. Libraries.Others.Select(peer => peer.Name).Where(peer => FirstTimed(results, peer) is not null)];
        static string MarkLoss(Estimate? ratio) =>
            Verdicts.Above(1 / ratio, Tolerance) == Verdict.Holds ? $"**{Text.WithBar(ratio)}**" : Text.WithBar(ratio);
        string allocations = $"Bytes allocated: {string.Join(", ", peers.Prepend(Ours))}";
        page.Table(
            [Text.Literal(work), "AesX", .. peers.Select(peer => $"Over {peer}"), allocations],
            from bytes in sizes
            let ours = data.Find(work, Ours, bytes)
            let rivals = peers.Select(peer => data.Find(work, peer, bytes))
            select (string[])
            [
                Text.Size(bytes), Text.Rate(ours.Rate()),
                .. rivals.Select(rival => MarkLoss(ours.SpeedOver(rival))),
                string.Join(", ", rivals.Prepend(ours).Select(each => each?.AllocatedBytes is { } n ? $"{n:0}" : Text.Missing)),
            ]);
    }

    private static Measurement? FirstTimed(IEnumerable<Measurement> results, string subject) =>
        results.FirstOrDefault(result => result.Subject == subject && result.Missing is null);
}
