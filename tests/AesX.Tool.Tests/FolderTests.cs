namespace AesX.Tool.Tests;

/// <summary>--output-dir and --preserve.</summary>
public class FolderTests : ToolTest
{
    private const string BackUp = $"aesx encrypt -r in --output-dir out {WithKey}";

    public FolderTests()
    {
        WriteKey();
        Array.ForEach(["in/a", "in/sub/b", "in/sub/deep/-c"], name => WriteText(name, name));
    }

    [Fact]
    public void ATreeIsMirroredAndRestoredWithItsTimesAndPermissions()
    {
        const string List = "find . -type f -printf '%p %m %T@\\n' -o -print | sort";

        Shell($"""
            mkdir in/empty new; chmod 751 in/a; touch -d '2001-02-03 04:05:06.123456789' in/sub/b
            {BackUp} --preserve && aesx decrypt -r out/ --output-dir new/back --preserve {WithKey} &&
            diff -r in new/back && diff <(cd in; {List}) <(cd new/back; {List}) && test "$(stat -c %a new/back/sub)" = 700
            """).AssertDone();

        Assert.Equal(
            ["out", "out/a.aesx", "out/empty", "out/sub", "out/sub/b.aesx", "out/sub/deep", "out/sub/deep/-c.aesx"],
            Entries.Where(entry => entry.StartsWith("out", StringComparison.Ordinal)));
    }

    [Fact]
    public void NamedFilesLandDirectlyInTheFolder()
    {
        Aesx($"encrypt in/a in/sub/b --output-dir out {WithKey}").AssertDone();

        Assert.Equal(["a.aesx", "b.aesx"], Directory.GetFiles(PathOf("out")).Select(Path.GetFileName).Order());
    }

    [Theory]
    [InlineData(BackUp, "--force")]
    [InlineData($"{BackUp}; echo newer >in/a", "--update")]
    [InlineData($"{BackUp}; touch -d tomorrow other/a", "--update")]
    [InlineData($"{BackUp}; touch -d yesterday other/a", "--update")]
    public void TwoInputsNeverLandOnOneOutput(string setUp, string options)
    {
        WriteText("other/a", "another");

        Outcome outcome = Shell($"{setUp}\n{BackUp} other {options}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains("'out/a.aesx': It would be the output of both 'in/a' and 'other/a'", outcome.Error);
        Assert.Equal("in/a", Aesx($"decrypt out/a.aesx -o - {WithKey}").AssertDone().Text);
    }

    [Fact]
    public void AfterAClashNeitherInputPassesForTheOther()
    {
        WriteText("other/a", "another");
        Assert.Contains("2 encrypted, 2 failed", Shell($"{BackUp} other --update").Error);

        Shell($"mv in/a in/z; {BackUp} other --update").AssertDone();

        Assert.Equal("another", Aesx($"decrypt out/a.aesx -o - {WithKey}").AssertDone().Text);
    }

    [Fact]
    public void OneInputUnderTwoNamesIsNoClash()
    {
        Aesx($"encrypt in/a in/sub/../a {WithKey}").AssertDone();

        Assert.Equal("in/a", Aesx($"decrypt in/a.aesx -o - {WithKey}").AssertDone().Text);
    }

    [Fact]
    public void NorAreNamesThatDifferInCaseInASnapshot()
    {
        Shell($"echo old >in/A; {BackUp}; cp -al out snapshot; echo new >in/a; {BackUp} --update").AssertDone();

        Assert.Equal("new\n", Aesx($"decrypt out/a.aesx -o - {WithKey}").AssertDone().Text);
        Assert.Equal("in/a", Aesx($"decrypt snapshot/a.aesx -o - {WithKey}").AssertDone().Text);
    }

    // A link stands in for a file system that ignores case.
    [Theory]
    [InlineData("ln -s a.aesx out/b.aesx", "in/a in/sub/b", "0 encrypted")]
    [InlineData("ln -s a.aesx out/b.aesx; echo old >out/a.aesx", "in/sub/b in/a", "0 encrypted")]
    [InlineData("echo old >out/a.aesx; ln out/a.aesx out/b.aesx; cp in/a b", "in/a in/sub/b b", "1 encrypted")]
    public void TwoNamesForOneOutputAreAClash(string setUp, string inputs, string total)
    {
        Outcome outcome = Shell($"mkdir out; {setUp}; aesx encrypt {inputs} --output-dir out --force {WithKey}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains($"and '{inputs.Split(' ')[^1]}'", outcome.Error);
        Assert.Contains($"{total}, 2 failed", outcome.Error);
    }

    [Theory]
    [InlineData("600", "u:1234:rw", "600")]
    [InlineData("640", "u:1234:rw", "640")]
    [InlineData("644", "u:1234:-", "600")]
    [InlineData("644", "g:1234:-", "640")]
    public void PreservingAnAccessControlListAsBitsLetsNobodyElseIn(string mode, string entry, string expected)
    {
        Outcome outcome = Shell($"""
            chmod {mode} in/a && {Prerequisite.Program("setfacl")} -m {entry} in/a && {BackUp} --preserve && stat -c %a out/a.aesx
            """).AssertDone();

        Assert.Equal($"{expected}\n", outcome.Text);
    }

    [Fact]
    public void ALinkDoesNotPassForAnOutputThatIsUpToDate()
    {
        Outcome outcome = Shell($"mkdir out; echo new >junk; ln -s ../junk out/a.aesx; {BackUp} --update");

        Assert.Contains("2 encrypted, 1 failed", outcome.Error);
    }

    [Fact]
    public void EncryptedFilesAreMirroredLikeAnyOthers()
    {
        Array.ForEach(["in/a.aesx", "in/.aesx"], name => WriteText(name, name));

        Shell($"{BackUp} && aesx decrypt -r out --output-dir back {WithKey} && diff -r in back").AssertDone();
    }

    [Theory]
    [InlineData("ln -s a in/other", "a link")]
    [InlineData("mkfifo in/other", "not a regular file")]
    public void WhatAMirrorCannotHoldIsAFailureUnlessItIsToBeSkipped(string setUp, string cause)
    {
        Outcome outcome = Shell($"{setUp}; {BackUp}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Matches($"(?s)'in/other': It is {cause}.*archive.*--skip-links.*3 encrypted, 1 failed", outcome.Error);
        Assert.Contains("3 encrypted, 0 failed", Shell($"{BackUp} --force --skip-links").AssertDone().Error);
    }

    [Theory]
    [InlineData("", "700 750 700")]
    [InlineData("mkdir -p out/sub/deep", "700 750 700")]
    [InlineData("mkdir -p out/sub/deep; touch out/index.html", "755 750 700")]
    [InlineData("mkdir -m 1777 out", "1777 750 700")]
    public void AFoldersCopyIsNoWiderThanItsSourceUnlessItServesSomethingElse(string setUp, string modes)
    {
        Outcome outcome = Shell($"""
            umask 022; {setUp}
            chmod 700 in; chmod 750 in/sub; chmod 500 in/sub/deep; trap 'chmod 700 in/sub/deep' EXIT
            {BackUp} && echo $(stat -c %a out out/sub out/sub/deep)
            """).AssertDone();

        Assert.Equal($"{modes}\n", outcome.Text);
    }

    [Fact]
    public void OnlyTheLastFolderOfThePathIsMade()
    {
        string[] before = Entries;

        Aesx($"encrypt -r in --output-dir usb/host/photos {WithKey}").AssertFails(1, "Is its disk mounted?");

        Assert.Equal(before, Entries);
    }

    [Fact]
    public void ExcludedFilesAndFoldersAreLeftOutInBothDirections()
    {
        Shell($"ln -s a in/sub/deep/link; {BackUp} --exclude deep").AssertDone();
        Aesx($"decrypt -r out --output-dir back --exclude b {WithKey}").AssertDone();

        Assert.Equal(
            ["back", "back/a", "out", "out/a.aesx", "out/sub", "out/sub/b.aesx"],
            Entries.Where(entry => entry[0] is 'b' or 'o'));
    }

    [Theory]
    [InlineData("-r in --output-dir in", "inside")]
    [InlineData("-r in --output-dir in/sub/deeper/", "inside")]
    [InlineData("-r . --output-dir out", "inside")]
    [InlineData("-r in --output-dir link/new", "inside")]
    [InlineData("in/a --output-dir out -o x", "exclude each other")]
    [InlineData("-r in -o out", "several inputs")]
    [InlineData("--output-dir out", "named files")]
    [InlineData("-o x --update", "named files")]
    [InlineData("-r in --output-dir out --orphans delete", "needs --update")]
    [InlineData("in/a --output-dir out --update --orphans delete", "-r with a folder")]
    [InlineData("-r in --output-dir out --update --orphans maybe", "keep or delete")]
    [InlineData("in/a --exclude a", "-r")]
    [InlineData("in/a -o - --preserve", "named files")]
    public void WhatCannotWorkIsRefusedBeforeAnythingIsWritten(string arguments, string cause)
    {
        Shell("ln -s in/sub link").AssertDone();
        string[] before = Entries;

        Shell($"aesx encrypt {arguments} {WithKey} --quiet </dev/null").AssertFails(2, cause);

        Assert.Equal(before, Entries);
    }

    [Fact]
    public void AWrongKeyLeavesNoNewFolder()
    {
        Shell($"mkdir in/empty; {BackUp} && aesx keygen -o other").AssertDone();
        string[] before = Entries;

        Assert.Equal(3, Aesx("decrypt -r out --output-dir back/ -k other").ExitCode);

        Assert.Equal(before, Entries);
    }

    [Fact]
    public void ALinkBelowTheOutputFolderIsNotFollowed()
    {
        Outcome outcome = Shell($"mkdir out elsewhere; ln -s ../elsewhere out/sub; {BackUp}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains("1 encrypted, 2 failed", outcome.Error);
        Assert.Empty(Directory.GetFileSystemEntries(PathOf("elsewhere")));
    }
}
