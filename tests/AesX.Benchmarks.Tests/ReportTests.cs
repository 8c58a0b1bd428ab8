using System.Diagnostics;
using System.Text.RegularExpressions;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Running;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Tests;

/// <summary>Dry runs of the real program. Nothing here depends on a time.</summary>
public sealed class ReportTests : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("aesx-report-");
    private readonly Dictionary<string, string> _variables = [];

    private IReadOnlyList<Run> Runs => ResultFile.Read(PathOf(ReportWriter.JsonName));

    public void Dispose() => _folder.Delete(recursive: true);

    [Fact]
    [Trait("Subset", "Long")]
    public void ADryRunGivesACompleteReport()
    {
        foreach (Study study in Catalogue.Studies)
        {
            Report("--dry", "--study", study.Name).AssertDone();
        }

        IReadOnlyList<Measurement> results = Assert.Single(Runs).Measurements;
        StudyCase[] cases =
            [.. Catalogue.Studies.SelectMany(study => study.ListCases()).Where(found => found.Id.Bytes <= Plan.Dry.LargestData)];
        Assert.Equal(cases.Select(found => (found.Id.Key, found.Id.Missing)), results.Select(result => (result.Key, result.Missing)));
        Assert.Equal(results.Count + 1, File.ReadAllLines(PathOf(ReportWriter.CsvName)).Length);
        Assert.All(cases.Zip(results).Where(pair => pair.Second is { Missing: null, Subject: "AesX" }), pair =>
            Assert.Contains(pair.First.Limit.Backend, pair.Second.Backend));
        if (Prerequisite.IsStrict)
        {
            // CI has every peer and a device, so only what a library or this processor lacks may be missing.
            string?[] ofThisMachine = [ProcessorClass.ThirtyTwoBits.Missing, ProcessorClass.WithoutVaesKernels.Missing];
            Assert.All(
                results.Select(result => result.Missing).Except([null, .. ofThisMachine]),
                reason => Assert.Matches("^(.NET|BouncyCastle|libsodium|ipsec-mb)( has no [A-Z0-9-]+\\.| has only|'s | needs)", reason));

            // .NET runs on the same version as the peer.
            Assert.Single(results.Select(result => Regex.Match(result.Backend ?? "", @"OpenSSL [\d.]+").Value).Except([""]));
        }

        string html = File.ReadAllText(PathOf(ReportWriter.HtmlName)), markdown = File.ReadAllText(PathOf(ReportWriter.MarkdownName));
        string[] pictures = [.. Regex.Matches(markdown, @"\]\((plots/[^)]+)\)").Select(match => match.Groups[1].Value)];
        Assert.Equal((19, 48), (pictures.Length, Regex.Count(html, "<img ")));
        Assert.Equal(pictures.Length, Directory.GetFiles(PathOf(ReportWriter.FigureFolder)).Length);
        Assert.DoesNotContain("has no XTS", markdown);
        Assert.Contains("has no XTS", html);
        Assert.Equal("plots/peers-heat-map.png", pictures[0]);
        Assert.All(pictures, picture => Assert.Contains($"src=\"data:image/png;base64,{Convert.ToBase64String(File.ReadAllBytes(PathOf(picture)))}\"", html));
        Assert.DoesNotMatch("(src|href)=\"(?!data:|#)", html);
        Assert.Equal(ReportBuilder.Build(Runs).Blocks.Count(block => block.Markdown.StartsWith('|')), Regex.Count(html, "<table>"));
        Assert.Contains("<details><summary>", html);
        Assert.DoesNotContain("Bytes allocated", markdown);
        Assert.All(Regex.Matches(html, "href=\"#([^\"]+)"), link => Assert.Contains($" id=\"{link.Groups[1].Value}\"", html));
        Assert.All(Catalogue.Studies, section => Assert.Contains($"<h2 id=\"{section.Anchor}\">", html));
        Assert.DoesNotMatch(@"NaN|Infinity|∞|Not run|\*\*Holds|\*\*Does not hold", markdown);
    }

    [Fact]
    [Trait("Subset", "Long")]
    public void AStoppedRunResumes()
    {
        Report("--dry", "--study", "co-design").AssertDone();
        IReadOnlyList<Measurement> first = Runs[0].Measurements;
        string[] lines = File.ReadAllLines(PathOf(Journal.FileName));
        File.WriteAllText(PathOf(Journal.FileName), string.Join('\n', [.. lines[..4], lines[4][..20]]));

        Assert.Contains($"has 3 of {first.Count}", Report("--dry", "--study", "co-design").AssertDone().Text);

        Assert.Equal(first.Take(3).Select(ResultFile.ToLine), Runs[0].Measurements.Take(3).Select(ResultFile.ToLine));
        Assert.Equal(first.Select(result => result.Key), File.ReadLines(PathOf(Journal.FileName)).Skip(1).Select(line => ResultFile.FromLine(line).Key));
        AssertFails(Report("--quick", "--study", "co-design"), 1, "another kind");
    }

    [Fact]
    [Trait("Subset", "Long")]
    public void WhatTheMachineLacksIsARowWithItsReason()
    {
        Prerequisite.Linux();
        (_variables["OCL_ICD_VENDORS"], _variables["CUDA_VISIBLE_DEVICES"], _variables["AESX_OPENSSL"]) = (PathOf("nothing"), "-1", PathOf("nothing"));
        (_variables["AESX_GCRYPT"], _variables["AESX_IPSEC_MB"]) = (PathOf("nothing"), PathOf("nothing"));
        (_variables["DOTNET_EnableAES"], _variables["DOTNET_EnableArm64Aes"], _variables["DOTNET_PROCESSOR_COUNT"]) = ("0", "0", "1");

        Report("--dry", "--study", "heterogeneous", "--study", "co-design", "--study", "peers", "--study", "multicore").AssertDone();

        string markdown = File.ReadAllText(PathOf(ReportWriter.MarkdownName));
        Assert.All(["libcrypto", "libgcrypt", "ipsec-mb"], library => Assert.Contains($"| The {library} that AESX", markdown));
        Assert.All(["| No GPU was found", "| The processor has no AES instructions. |", "| needs a second core |"],
            reason => Assert.Contains(reason, markdown));
    }

    [Fact]
    public void ImportsStandBesideEachOther()
    {
        Run made = MadeUpRun.Create(_ => 1), gpuCheck = made with { Measurements = [.. made.Measurements.Where(result => result.Study == "heterogeneous")] };
        ResultFile.Write(PathOf("a.json"), gpuCheck);
        ResultFile.Write(PathOf("b.json"), gpuCheck with { Machine = made.Machine with { Device = "<script>Other card" } });

        Report("--no-run", "--import", PathOf("a.json"), "--import", PathOf("b.json")).AssertDone();

        Assert.Equal(["Card", "<script>Other card"], Runs.Select(run => run.Machine.Device));
        Assert.Contains("; &lt;script&gt;Other card; ", File.ReadAllText(PathOf(ReportWriter.HtmlName)));
        Assert.True(File.Exists(PathOf("plots/2-heterogeneous-buffer.png")));
    }

    [Theory]
    [InlineData("")]
    [InlineData("null")]
    [InlineData("""{"format":"other","runs":[]}""")]
    [InlineData("""{"format":"aesx-benchmarks-1"}""")]
    [InlineData("""{"format":"aesx-benchmarks-1","runs":[null]}""")]
    [InlineData("""
        {"format":"aesx-benchmarks-1","runs":[{"machine":{"processor":"","threads":1,"system":"","runtime":"","backend":""},"date":"2000-01-01","command":"",
        "measurements":[{"study":"peers","work":"w","subject":"s","bytes":1,"nanoseconds":[0]}]}]}
        """)]
    public void ABadImportStopsItBeforeItMeasures(string content)
    {
        File.WriteAllText(PathOf("bad.json"), content);

        AssertFails(Report("--import", PathOf("bad.json")), 1, "does not hold AesX's benchmark results");
        Assert.Single(_folder.GetFileSystemInfos());
    }

    [Theory]
    [InlineData("README.md")]
    [InlineData("results.json")]
    public void ItReplacesNoFileThatIsNotItsOwn(string name)
    {
        File.WriteAllText(PathOf(name), "Mine");

        AssertFails(Report("--dry"), 1, name);
        Assert.Equal("Mine", File.ReadAllText(PathOf(name)));
    }

    [Theory]
    [InlineData("--study speed", "speed")]
    [InlineData("--quick --dry", "exclude each other")]
    [InlineData("--no-run", "needs --import")]
    public void WrongUsageIsNamed(string options, string cause) => AssertFails(Report(options.Split(' ')), 2, cause);

    private static void AssertFails(Outcome outcome, int exitCode, string cause)
    {
        Assert.Equal(exitCode, outcome.ExitCode);
        Assert.Contains(cause, outcome.Error);
    }

    private string PathOf(string name) => Path.Combine(_folder.FullName, name);

    private Outcome Report(params string[] options)
    {
        ProcessStartInfo start = BenchmarkProgram.Describe(["report", .. options, "--output", _folder.FullName]);
        _variables.ToList().ForEach(variable => start.Environment[variable.Key] = variable.Value);

        // The peers study starts a process for each work, which takes minutes on a slow machine.
        using var child = new Child(start) { TimeLimit = TimeSpan.FromMinutes(10) };
        return child.Finish();
    }
}
