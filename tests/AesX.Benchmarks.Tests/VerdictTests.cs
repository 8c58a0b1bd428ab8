using AesX.Benchmarks.Gpu;
using AesX.Benchmarks.Peers;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Tests;

/// <summary>Verdicts follow the data, whichever way it points.</summary>
public class VerdictTests
{
    // A study, the start of a claim, and the cases that the claim says are faster.
    private static readonly (string Study, string Claim, Func<Measurement, int> Advantage)[] Claims =
    [
        ("key-size", "A longer key lowers throughput", KeyAdvantage),
        ("key-size", "A longer key lowers the average", KeyAdvantage),
        ("key-size", "AES-256 takes more CPU", KeyAdvantage),
        ("key-size", "AES-256 takes more energy", KeyAdvantage),
        ("low-end", "AES-256 is slower", KeyAdvantage),
        ("block-size", "The 512-bit block is faster, in plain", result => If(result.Work.StartsWith("512", StringComparison.Ordinal) && result.Subject == BlockSizeStudy.Plain)),
        ("block-size", "The 512-bit block is faster, in tuned", result => If(result.Work.StartsWith("512", StringComparison.Ordinal) && result.Subject == BlockSizeStudy.Tuned)),
        ("block-size", "The gain shrinks", result => If(result.Work == BlockSizeStudy.NameWork(512, 128))),
        ("multicore", "Two cores speed up", result => If(result is { Threads: 2, Subject: MulticoreStudy.AlwaysSplit })),
        ("multicore", "More cores speed up", result => If(result is { Threads: > 1, Subject: MulticoreStudy.Library })),
        ("multicore", "Memory limits", result => If(result.Subject == MulticoreStudy.Library)),
        ("heterogeneous", "The GPU beats", result => If(result.Subject == Route.Gpu.Name())),
        ("heterogeneous", "The GPU hits a wall", result => If(result.BufferBytes > 1 << 20)),
        ("heterogeneous", "A tuned kernel", result => If(result.Subject == Route.KernelAlone.Name())),
        ("heterogeneous", "CPU and GPU together", result => If(result.Subject == Route.Hybrid.Name())),
        ("co-design", "SubBytes is the costliest", result => -If(result.Subject == "SubBytes")),
        ("co-design", "SubBytes in hardware", result => If(result.Subject == CoDesignStudy.HardwareSubBytes)),
        ("peers", "AesX beats .NET", result => If(result.Subject == Libraries.Ours.Name)),
        ("peers", "AesX beats every peer", result => If(result.Subject == Libraries.Ours.Name)),
    ];

    public static TheoryData<string> Statements => [.. Claims.Select(claim => claim.Claim)];

    [Theory]
    [MemberData(nameof(Statements))]
    public void AClaimHoldsOrFailsAsTheDataSays(string statement)
    {
        (string study, _, Func<Measurement, int> advantage) = Claims.Single(claim => claim.Claim == statement);
        Prerequisite.Require(study != "multicore" || Environment.ProcessorCount > 1, "two cores");

        Assert.Equal([Verdict.Holds], Judge(study, statement, MadeUpRun.Create(result => Math.Pow(3, -advantage(result)))));
        Assert.Equal([Verdict.Fails], Judge(study, statement, MadeUpRun.Create(result => Math.Pow(3, advantage(result)))));
    }

    [Fact]
    public void ADifferenceInsideTheBarsDecidesNothing() =>
        Assert.Equal([Verdict.Unclear], Judge("key-size", "A longer key lowers throughput", MadeUpRun.Create(result => Math.Pow(1.001, -KeyAdvantage(result)))));

    [Fact]
    public void AnOpenClCpuIsNeverShownAsAGpu()
    {
        Run run = MadeUpRun.Create(_ => 1, MadeUpRun.WithGpu with { DeviceIsGpu = false });
        var page = new Page();

        IReadOnlyList<Claim> claims = new HeterogeneousStudy().Write(page, new StudyData(run, Routes.Study));

        Assert.Equal([Verdict.Untestable], claims.Where(claim => claim.Statement.Contains("GPU", StringComparison.Ordinal)).Select(claim => claim.Verdict).Distinct());
        Assert.Contains("| OpenCL CPU, 1 GiB |", page.ToString());
        Assert.DoesNotMatch(@"(?m)^\|.*GPU", page.ToString());
    }

    [Fact]
    public void TheRatioIsToWhicheverPeerIsFastest()
    {
        const string Gcm = "AES-256-GCM encryption";
        var data = new StudyData(
            MadeUpRun.Create(result => result.Subject == (result.Bytes == 64 ? "libgcrypt" : "libsodium") ? 0.5 : 1), "peers");

        Assert.All([64, 100], bytes =>
            Assert.Equal(0.5, data.Find(Gcm, "AesX", bytes).SpeedOver(data.FindBestPeer(Gcm, bytes))?.Value));
    }

    [Fact]
    public void TheFirstPageHasRealTimesAndRates()
    {
        string summary = ReportBuilder.Build([MadeUpRun.Create(result =>
            (result.Subject == "AesX" ? 0.5 : result.Subject == "libgcrypt" ? 1 : 2) * (result.Job is null ? 1 : 10) *
            (result.Work == "AES-512-CBC decryption" ? 4 : 1))]).ToSummary();

        Assert.Contains(
            "| AES-256-GCM encryption, 64 B | 32.0 ns, 2.00 GB/s | 128 ns, 0.500 GB/s | 64.0 ns, 1.00 GB/s (libgcrypt) | 2.00 |", summary);
        Assert.Contains("| Normal | AES-192 | 0.500 / 0.500 | 2.00 / 2.00 | 2.00 / 2.00 |", summary);
        Assert.Contains("| Low-end | AES-512 | 5.00 / 20.0 | 0.200 / 0.0500 | 0.200 / 0.0500 |", summary);
    }

    // Releases before 0.3 measured a second copy of AesX under this name.
    [Fact]
    public void AnOldRunsSecondCopyOfAesXChangesNothingInTheReport()
    {
        Run run = MadeUpRun.Create(_ => 1);
        IEnumerable<Measurement> copies =
            from result in run.Measurements
            where result is { Study: "peers", Subject: "AesX" }
            select result with { Subject = "AesX with VAES", Nanoseconds = [0.001] };

        Assert.Equal(
            ReportBuilder.Build([run]).ToString(),
            ReportBuilder.Build([run with { Measurements = [.. run.Measurements, .. copies] }]).ToString());
    }

    // An import may hold any part of a study.
    [Theory]
    [InlineData(1, true)]
    [InlineData(3, true)]
    [InlineData(3, false)]
    [InlineData(97, false)]
    public void GapsInTheDataAreNeitherACrashNorAZero(int period, bool hasReasons)
    {
        Run whole = MadeUpRun.Create(_ => 1);
        Run holed = whole with
        {
            Measurements = hasReasons
                ? [.. whole.Measurements.Select((result, index) => index % period > 0 ? result : new(result.Study, result.Work, result.Subject, result.Bytes)
                {
                    Job = result.Job, Threads = result.Threads, BufferBytes = result.BufferBytes, Missing = "Not | <b>here</b>.",
                })]
                : [.. whole.Measurements.Where((_, index) => index % period == 0)],
        };

        Page report = ReportBuilder.Build([holed]);
        string markdown = report.ToString();

        Assert.All(report.Figures.Values, draw => Assert.NotEmpty(draw()));
        Assert.Equal(hasReasons, markdown.Contains(@"| Not \| \<b\>here\</b\>. |", StringComparison.Ordinal));
        Assert.Contains("not measured", markdown);
        Assert.DoesNotMatch(@"NaN|Infinity|∞|\| 0 \(|\| 0\.0+ \|", markdown);
    }

    private static int If(bool condition) => condition ? 1 : 0;

    private static int KeyAdvantage(Measurement result) =>
        If(result.Work.Contains("128", StringComparison.Ordinal)) - If(result.Work.Contains("256", StringComparison.Ordinal));

    private static IEnumerable<Verdict> Judge(string study, string statement, Run run) =>
        Catalogue.Studies.Single(section => section.Name == study).Write(new Page(), new StudyData(run, study))
            .Where(claim => claim.Statement.StartsWith(statement, StringComparison.Ordinal)).Select(claim => claim.Verdict).Distinct();
}
