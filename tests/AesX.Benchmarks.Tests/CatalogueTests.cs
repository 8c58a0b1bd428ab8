using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Tests;

public class CatalogueTests
{
    public static TheoryData<string> Peers => [.. Libraries.All.Select(peer => peer.Name)];

    [Theory]
    [MemberData(nameof(Peers))]
    public void APeerDoesWhatItSaysThatItCan(string name)
    {
        StudyCase[] cases =
            [.. new PeersStudy().ListCases().Where(found => found.Id.Subject == name && found.Id.Bytes is 64 or 100)];
        string? absence = Libraries.All.Single(peer => peer.Name == name).Absence;
        Prerequisite.Require(absence is null, $"{name}: {absence}");

        foreach (StudyCase found in cases.Where(found => found.Id.Missing is null))
        {
            using Workload workload = found.Start();
            Assert.Equal(name == Libraries.Ours.Name, !workload.Backend.StartsWith(name, StringComparison.Ordinal));
        }

        Assert.Contains(cases, found => found.Id.Missing is null);
    }

    [Theory]
    [InlineData(Mode.Gcm, false)]
    [InlineData(Mode.Gcm, true)]
    [InlineData(Mode.Cmac, false)]
    [InlineData(Mode.Xts, true)]
    public void NobodyIsTimedWhoDoesNothingOrGetsABitWrong(Mode mode, bool decrypts)
    {
        var trial = Trial.Of(new Work(mode, Decrypts: decrypts), 100);
        Contender Spoiling(Message m) =>
            new(Libraries.Ours.Prepare(m).Run + (() => (m.Work.HasTag ? m.Tag : m.Destination).Span[^1] ^= 1));

        Assert.Throws<InvalidOperationException>(() => trial.Admit("idle", _ => new(() => { })));
        Assert.Throws<InvalidOperationException>(() => trial.Admit("spoiling", Spoiling));
    }

    [Theory]
    [InlineData(Mode.Gcm)]
    [InlineData(Mode.Xaes)]
    public void NobodyIsTimedWhoSealsUnderAnOldNonceOrGetsABitWrong(Mode mode)
    {
        var trial = Trial.Of(new Work(mode) { DrawsNonce = true }, 100);
        Contender Reusing(Message m) => Libraries.Ours.Prepare(m with { Work = new(mode) });
        Contender Spoiling(Message m) => new(Libraries.Ours.Prepare(m).Run + (() => m.Token[^1] ^= 1));

        Assert.Throws<InvalidOperationException>(() => trial.Admit("reusing", Reusing));
        Assert.Throws<InvalidOperationException>(() => trial.Admit("spoiling", Spoiling));
    }

    [Theory]
    [InlineData(false, 64 << 10)]
    [InlineData(false, 40_000)]
    [InlineData(true, 64 << 10)]
    public void AStreamIsTimedOnlyIfItsOutputIsRight(bool decrypts, int bytes)
    {
        var trial = Trial.Of(new Work(Mode.Gcm, Decrypts: decrypts) { IsStream = true }, bytes);
        static void Truncating(Message m, Stream source, Stream destination)
        {
            AesXPeer.TransformStream(m, source, destination);
            destination.SetLength(Math.Max(0, destination.Length - 1));
        }

        Assert.Equal("right", trial.AdmitStream("right", AesXPeer.TransformStream).Backend);
        Assert.Throws<InvalidOperationException>(() => trial.AdmitStream("idle", (_, _, _) => { }));
        Assert.Throws<InvalidOperationException>(() => trial.AdmitStream("truncating", Truncating));
    }

    [Fact]
    public void NobodyIsTimedWhoCarriesOnOneStream()
    {
        long offset = -64;
        Contender CarryingOn(Message m) => new(() =>
        {
            using var aes = Hazmat.BlockCipher.CreateAes(m.Key.Span);
            aes.TransformCtr(m.Nonce.Span, m.Source.Span, m.Destination.Span, offset += 64);
        });

        Assert.Throws<InvalidOperationException>(() => Trial.Of(new Work(Mode.Ctr), 64).Admit("carrying on", CarryingOn));
    }

    [Fact]
    public void AModeThatAPeerLacksIsARowWithTheReason() => Assert.Equal(
        [".NET has no XTS."],
        new PeersStudy().ListCases()
            .Where(found => found.Id.Subject == ".NET" && found.Id.Work.Contains("XTS", StringComparison.Ordinal))
            .Select(found => found.Id.Missing).Distinct());

    [Fact]
    public void TheReleasedNamesAreStillThere() => Assert.Subset(
        Catalogue.All.Where(study => study.ListCases().Any()).Select(study => study.GetType().Name).ToHashSet(),
        new HashSet<string>(
            ("BlockModes BulkGcm CounterMode GcmSiv Portable Sealing ShortGcm Threads WideBlock Xts " +
            "KeySizeStudy BlockSizeStudy MulticoreStudy HeterogeneousStudy CoDesignStudy LowEndStudy PeersStudy").Split(' ')));

    [Fact]
    public void RivalsThatTookTurnsAreComparedRoundByRound()
    {
        // The machine slowed down in the middle of the third round.
        Measurement ours = new("s", "w", "a", 1) { Nanoseconds = [1, 1, 1, 10, 10] },
            theirs = ours with { Nanoseconds = [2, 2, 20, 20, 20] };

        Assert.Equal(20, ours.SpeedOver(theirs)?.Value);
        Assert.Equal(new Estimate(2, 2, 2), (ours with { IsInterleaved = true }).SpeedOver(theirs with { IsInterleaved = true }));
    }

    [Fact]
    public void TheReleasedResultsStillGiveAReport()
    {
        IReadOnlyList<Run> runs = ResultFile.Read(Path.Combine(AppContext.BaseDirectory, "Released", "results.json"));

        string summary = ReportBuilder.Build(runs).ToSummary();

        Assert.Contains("did not time the libraries in turns", summary);
        Assert.Contains("| AesX beats .NET in AES-256-GCM on 64 B |  | 10.3 times (8.56–12.3)", summary);
        Assert.Contains("| 0.718 to 0.755 | **Holds** |", summary);
    }
}
