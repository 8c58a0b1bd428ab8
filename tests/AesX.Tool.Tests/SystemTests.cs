using System.Globalization;
using System.Text.RegularExpressions;

namespace AesX.Tool.Tests;

/// <summary>Systems that lack something, refuse something, or are short of something.</summary>
public class SystemTests : ToolTest
{
    public SystemTests()
    {
        WriteKey();
        Variables["P"] = "correct horse";
    }

    [Fact]
    public void WithoutIcuOnlyAPassphraseThatNeedsItIsRefused()
    {
        Outcome outcome = Hiding("$(ldconfig -p | grep -o '/.*/libicu.*')", $"""
            aesx keygen -o k && aesx --help && aesx raw --help && echo one >é &&
            aesx encrypt é --key-file k --threads 1 --cipher AES-128 && aesx info é.aesx --json && aesx raw encrypt é {Ctr} -o raw &&
            aesx rekey é.aesx --key-file k --new-passphrase-env P {Cheaply} && aesx decrypt é.aesx -o - --passphrase-env P &&
            P=$(printf "e\314\201") aesx encrypt --passphrase-env P
            """);

        Assert.EndsWith("one\n", outcome.AssertFails(1, "Install ICU").Text);
    }

    [Fact]
    public void WithoutLibsodiumThereIsOneLineThatBlamesNoFile()
    {
        Outcome outcome = Hiding($"$(find {AppContext.BaseDirectory} -name libsodium.so)", $"""
            touch a b && aesx encrypt a {WithKey} && aesx encrypt a b --force --passphrase-env P {Cheaply}
            """);

        Assert.StartsWith("aesx: Passphrases need libsodium", outcome.AssertFails(1, "Install").Error);
        Assert.InRange(outcome.Error.Length, 1, 200);
    }

    [Theory]
    [InlineData("linkat:error=EPERM")]
    [InlineData("linkat:error=ENOENT")]
    [InlineData("fsync:error=EOPNOTSUPP")]
    [InlineData("fsync:error=EINTR:when=1")]
    public void TheOutputAppearsAlthoughACallIsRefused(string refusal)
    {
        byte[] plaintext = WriteRandom("plain", 300_000);
        string refusing = Injecting(refusal);

        Outcome outcome = Shell($"""
            umask 022; cat plain | {refusing} aesx encrypt -o a.aesx {WithKey} && chmod 640 a.aesx && aesx keygen -o new &&
            {refusing} aesx rekey a.aesx {WithKey} --new-key-file new && echo old >a &&
            {refusing} aesx decrypt a.aesx --force --key-file new && stat -c %a a.aesx a
            """);

        Assert.Equal("640\n600\n", outcome.AssertDone().Text);
        TestData.AssertSame(plaintext, Read("a"));
        Assert.Equal(["a", "a.aesx", "key", "new", "plain"], Entries);
    }

    [Fact]
    public void AReadOnlyFileSystemIsNamedAsTheCause()
    {
        RequireMounts();

        Outcome outcome = Shell($"mkdir d; unshare -Urm bash -c 'mount -t tmpfs -o ro none d && aesx encrypt -o d/out {WithKey}'");

        outcome.AssertFails(1, "Cannot write 'd/out': Read-only file system.");
    }

    [Fact]
    public void AnIgnoredSignalDoesNotFreezeTheRun()
    {
        WriteRandom("a", 10);
        WriteRandom("a.aesx", 10);
        WriteRandom("b.aesx", 10);
        Shell("mkfifo b").AssertDone();
        using Child child = StartShell($"trap '' TERM; exec aesx encrypt a b --force {WithKey}");

        // The pipe opens once the first output has replaced its file, from when on the tool catches signals.
        Shell($"exec 3>b; kill -TERM {child.Id}; sleep 0.2; trap '' PIPE; echo data >&3 || true").AssertDone();

        Assert.Contains(child.Wait().ExitCode, (int[])[0, 143]);
        Aesx($"verify a.aesx {WithKey}").AssertDone();
        Assert.Equal(["a", "a.aesx", "b", "b.aesx", "key"], Entries);
    }

    // On a busy machine each yield would cost a time slice. The runtime itself makes a few, and now and then hundreds,
    // so the best run counts.
    [Fact]
    public void ThreadsDoNotYieldWhileTheyWait()
    {
        // A file is quick enough to start the second thread, and the reader stalls to make it wait.
        const string Encrypt = $"encrypt big {WithKey} --threads 2 -o - | (head -c 5M; sleep 0.5; cat) >/dev/null";
        WriteSparse("big", 100 << 20);

        int yields = Enumerable.Range(0, 3).Min(_ => Trace("sched_yield", Encrypt).AsSpan().Count("sched_yield("));

        Assert.InRange(yields, 0, 300);
    }

    [Fact]
    public void ADeepTreeTakesLookUpsInProportionToItsFiles()
    {
        const int Depth = 300;
        Shell($"for ((i = 0; i < {Depth}; i++)); do mkdir d && cd d && echo $i >f; done").AssertDone();

        string calls = Trace("%file", $"encrypt -r d {WithKey}");

        Assert.InRange(calls.Split('\n').Count(line => line.Contains("d/d/", StringComparison.Ordinal)), Depth, 30 * Depth);
        Assert.Contains($"{Depth} intact", Aesx($"verify -r d {WithKey}").AssertDone().Error);
    }

    [Fact]
    public void NoFileOfManyIsNamedBeforeItIsFlushedAndTheDirectoryIsFlushedLast()
    {
        const int Count = 100;
        Shell($"mkdir d; for i in $(seq {Count}); do echo $i >d/$i; done").AssertDone();
        Dictionary<string, string> flushing = [];
        HashSet<string> flushed = [];
        int named = 0, flushes = 0;

        // A line starts with its thread, and a call that overlaps another is split in two lines.
        string[] lines = Trace("fsync,linkat", $"encrypt -r d {WithKey}").Split('\n', StringSplitOptions.RemoveEmptyEntries);
        foreach (string line in lines)
        {
            string thread = line.Split(' ')[0], descriptor = Regex.Match(line, @"(?<=fsync\(|/fd/)\d+").Value;
            if (line.Contains("linkat(", StringComparison.Ordinal))
            {
                Assert.True(flushed.Remove(descriptor), line);
                named++;
                continue;
            }

            flushing[thread] = descriptor.Length > 0 ? descriptor : flushing[thread];
            flushes += line.EndsWith("= 0", StringComparison.Ordinal) && flushed.Add(flushing[thread]) ? 1 : 0;
        }

        Assert.Equal((Count, Count + 1), (named, flushes));
        Assert.Contains("fsync", lines[^1]);
    }

    [Fact]
    public void AFailedFlushAmongManyIsCountedAndLeavesNoFile()
    {
        Outcome outcome = Shell($"touch a b c; {Injecting("fsync:error=EIO:when=2")} aesx encrypt a b c {WithKey}");

        Assert.Equal((1, "aesx: Cannot write 'b.aesx': Input/output error.\n2 encrypted, 1 failed\n"),
            (outcome.ExitCode, outcome.Error));
        Assert.Equal(["a", "a.aesx", "b", "c", "c.aesx", "key"], Entries);
    }

    [Fact]
    public void EveryFolderThatGainsAnEntryIsFlushedOnce()
    {
        Array.ForEach(["in/sub/a", "in/sub/b"], name => WriteText(name, name));

        string calls = Trace("fsync -y", $"encrypt -r in --output-dir out {WithKey}");

        Assert.Equal(
            ["", "/out", "/out/sub"],
            Regex.Matches(calls, @"fsync\(\d+<[^>]*/work([a-z/]*)>").Select(call => call.Groups[1].Value).Order());
    }

    [Theory]
    [InlineData("6750", true, "750")]
    [InlineData("640", false, "600")]
    [InlineData("664", false, "644")]
    [InlineData("604", false, "600")]
    public void PreservedPermissionsLetInNobodyNew(string mode, bool keepsGroup, string expected)
    {
        WriteEncrypted("a.aesx", [1]);
        Prerequisite.Require(
            Shell("for g in $(id -G) 12345; do test $g != $(id -g) && chgrp $g a.aesx && exit; done; false").ExitCode == 0,
            "a second group");

        Outcome outcome = Shell($"""
            chmod {mode} a.aesx && {(keepsGroup ? "" : Injecting("fchown:error=EPERM"))} aesx decrypt a.aesx --preserve {WithKey} &&
            stat -c %a a && stat -c %g a a.aesx | uniq | wc -l
            """);

        Assert.Equal($"{expected}\n{(keepsGroup ? 1 : 2)}\n", outcome.AssertDone().Text);
    }

    [Fact]
    public void PreservedPermissionsReplaceAnInheritedAccessList()
    {
        WriteEncrypted("a.aesx", [1]);
        Prerequisite.Require(
            Shell($"{Prerequisite.Program("setfacl")} -d -m u:12345:r .").ExitCode == 0, "access control lists");

        Outcome outcome = Shell($"chmod 640 a.aesx && aesx decrypt a.aesx --preserve {WithKey} && getfacl -c a");

        Assert.Equal("user::rw-\ngroup::r--\nother::---\n\n", outcome.AssertDone().Text);
    }

    [Fact]
    public void ManyFilesNeedFewDescriptors() => Assert.Contains(
        "400 encrypted, 0 failed",
        Shell($"mkdir d; (cd d; touch $(seq 400)); ulimit -n 200; aesx encrypt -r d {WithKey}").AssertDone().Error);

    [Theory]
    [InlineData(803)]
    [InlineData(999)]
    public void ACudaDriverThatDoesNotStartIsQuoted(int error)
    {
        using var driver = new CLibrary("libcuda.so.1", $$"""
            int cuInit(unsigned flags) { return {{error.ToString(CultureInfo.InvariantCulture)}}; }
            int cuGetErrorString(int error, const char **text) { *text = "its own words"; return 0; }
            """);
        File.Copy(driver.FilePath, Path.Combine(driver.Folder, "libcuda.so"));
        (Variables["LD_LIBRARY_PATH"], Variables["OCL_ICD_VENDORS"]) = (driver.Folder, PathOf("no-drivers"));

        Assert.Contains($"GPU: The CUDA driver does not start: its own words (error {error}).", Aesx("devices").AssertDone().Text);
        Aesx($"raw encrypt {Ctr} --device gpu").AssertFails(1, $"its own words (error {error})");
    }

    private void RequireMounts() =>
        Prerequisite.Require(Shell("unshare -Urm mount -t tmpfs none .").ExitCode == 0, "user namespaces, to mount");

    /// <summary>Runs a script for which these files are empty.</summary>
    private Outcome Hiding(string files, string script)
    {
        RequireMounts();
        Variables["SCRIPT"] = $"PATH+=:/sbin; for file in {files}; do mount --bind /dev/null $file; done; {script}";
        return Shell("unshare -Urm bash -c \"$SCRIPT\"");
    }

    private string Trace(string calls, string arguments)
    {
        Shell($"{Prerequisite.Program("strace")} -f --seccomp-bpf -qq -e signal=none -e trace={calls} -o trace aesx {arguments}").AssertDone();
        return Encoding.UTF8.GetString(Read("trace"));
    }
}
