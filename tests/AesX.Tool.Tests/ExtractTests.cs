using static AesX.Fuzz.TarBlocks;

namespace AesX.Tool.Tests;

public class ExtractTests : ArchiveTest
{
    private const string Extract = $"extract t {WithKey}";

    private static readonly byte[] Good = Entry('0', "d/good", "fine");

    /// <summary>Each aims at the folder "outside", which the test makes beside the tree.</summary>
    private static readonly Dictionary<string, (Func<string, byte[]> Make, string Cause)> Refused = new()
    {
        ["absolute"] = (outside => [.. Extended($"path={outside}/new"), .. Entry('0', "a")], "leads out"),
        ["up"] = (_ => Entry('0', "d/../../outside/new"), "leads out"),
        ["up in the prefix"] = (_ => Entry('0', "new", prefix: "../outside"), "leads out"),
        ["up in a long name"] = (_ => [.. Entry('L', "l", "../outside/new"), .. Entry('0', "a")], "leads out"),
        ["through a link"] = (_ => [.. Entry('2', "l", target: "../outside"), .. Entry('0', "l/new")], "An earlier entry"),
        ["folder over a link"] = (_ => [.. Entry('2', "l", target: "../outside"), .. Entry('5', "l/")], "An earlier entry"),
        ["file over a link"] = (_ => [.. Entry('2', "l", target: "../outside/file"), .. Entry('0', "l", "x")], "An earlier entry"),
        ["file over a dangling link"] =
            (_ => [.. Entry('2', "l", target: "../outside/new"), .. Entry('0', "l")], "An earlier entry"),
        ["link over a folder"] = (_ => Entry('2', "d", target: "../outside"), "An earlier entry"),
        ["twice"] = (_ => Good, "An earlier entry"),
        ["hard link up"] = (_ => Entry('1', "h", target: "../outside/file"), "leads out"),
        ["hard link through a link"] =
            (_ => [.. Entry('2', "l", target: "../outside"), .. Entry('1', "h", target: "l/file")], "no earlier file"),
        ["device"] = (_ => Entry('3', "null"), "device or FIFO"),
        ["unknown"] = (_ => Entry('M', "a"), "unknown type"),
        ["old sparse"] = (_ => Entry('S', "a"), "sparse"),
        ["sparse"] = (_ => [.. Extended("GNU.sparse.major=1"), .. Entry('0', "a")], "sparse"),
        ["global"] = (_ => Entry('g', "g", Record("path=a")), "global header"),
        ["not UTF-8"] = (_ => Entry('0', "caf\xE9"), "not valid UTF-8"),
        ["long name"] = (_ => [.. Extended("path=" + new string('a', 3073)), .. Entry('0', "a")], "more than 3072 bytes"),
        ["huge header"] = (_ => Entry('x', "x", length: 2_000_000_000), "more than 1 MiB"),
        ["huge long name"] = (_ => Entry('L', "l", length: 2_000_000_000), "more than 1 MiB"),
        ["endless headers"] = (_ => [.. Enumerable.Repeat(Extended(), 2049).SelectMany(block => block)], "more than 1 MiB"),
        ["huge file"] = (_ => [.. Extended($"size={long.MaxValue}"), .. Entry('0', "a")], "ends too early"),
        ["folder with data"] = (_ => [.. Extended("size=512"), .. Entry('5', "a")], "malformed"),
        ["second tar"] = (_ => [.. End, .. Entry('0', "a")], "after the end"),
    };

    public static TheoryData<string> RefusedNames => [.. Refused.Keys];

    [Theory]
    [MemberData(nameof(RefusedNames))]
    public void ABadEntryLeavesNothingBehind(string name)
    {
        Prerequisite.Linux();
        WriteText("outside/file", "kept");
        WriteEncrypted("t", [.. Good, .. Refused[name].Make(PathOf("outside")), .. End]);

        Aesx($"{Extract} --output-dir out").AssertFails(4, Refused[name].Cause);

        Assert.Equal(["key", "outside", "outside/file", "t"], Entries);
        Assert.Equal("kept"u8, Read("outside/file"));
    }

    [Theory]
    [InlineData("tar -c d", "out/d")]
    [InlineData("tar -c --format=posix ./d", "out/d")]
    [InlineData("tar -c -C d .", "out")]
    [InlineData("bsdtar -cf - d", "out/d")]
    [InlineData("bsdtar -cf - -C d .", "out")]
    public void WhatTarMadeOpens(string tar, string tree)
    {
        Prerequisite.Program(tar.Split(' ')[0]);
        MakeTree();

        // bsdtar puts the first part of this name into the ustar prefix, and its time into an extended header.
        Shell($"""
            set -e; export LC_ALL=C.UTF-8; long=d/{new string('p', 90)}; mkdir $long
            touch -d @-86400 d/nothing d/locked/c $long/{new string('q', 90)}
            {tar} | aesx encrypt {WithKey} -o t; aesx {Extract} --output-dir out
            """).AssertDone();

        Assert.Equal(Describe("d", time: "%Ts"), Describe(tree, time: "%Ts"));
    }

    [Theory]
    [InlineData(0, "holds no tar")]
    [InlineData(600, "ends too early")]
    [InlineData(1024, "ends too early")]
    [InlineData(1536, "ends too early")]
    public void ATarThatWasCutBeforeItWasEncryptedFails(int length, string cause)
    {
        WriteEncrypted("t", [.. Good.Concat(End).Take(length)]);

        Aesx(Extract).AssertFails(4, cause);
        Aesx($"{Extract} --list").AssertFails(4, cause);

        Assert.Equal(["key", "t"], Entries);
    }

    [Fact]
    public void NothingAppearsUnlessTheLastChunkAuthenticates()
    {
        byte[] file = WriteEncrypted("t", [.. Good, .. new byte[200_000]]);
        file[^1] ^= 1;

        Assert.Equal(4, Aesx($"extract - {WithKey}", file).ExitCode);

        Assert.Equal(["key", "t"], Entries);
    }

    [Fact]
    public void ListAndPathsSeekPastOtherData()
    {
        byte[] file = WriteEncrypted("t", [.. Entry('0', "d/large", new string('x', 1_000_000)), .. Good, .. End]);
        file[500_000] ^= 1;
        Write("t", file);

        Assert.Equal(4, Aesx(Extract).ExitCode);
        Assert.Equal("d/large\nd/good\n", Aesx($"{Extract} --list").AssertDone().Text.ReplaceLineEndings("\n"));
        Aesx($"{Extract} d/good").AssertDone();

        Assert.Equal(["d", "d/good", "key", "t"], Entries);
    }

    [Fact]
    public void PathsSelectWholeNamesAndWhatLiesBelowThem()
    {
        MakeTree();
        Aesx($"encrypt d -o t {WithKey}").AssertDone();

        Aesx($"{Extract} d/sub/deep d/su --output-dir out").AssertFails(1, "It holds no 'd/su'");
        Aesx($"{Extract} d/sub/a2 --output-dir out").AssertFails(1, "another name of 'd/a'");
        Aesx($"{Extract} ./d/sub/deep/ d/sub/a2 d/a --output-dir out").AssertDone();

        Assert.Equal(
            ["out/d", "out/d/a", "out/d/sub", "out/d/sub/a2", "out/d/sub/deep", "out/d/sub/deep/b"],
            Entries.Where(entry => entry.StartsWith("out/", StringComparison.Ordinal)));
        Assert.Equal("751\n", Shell("stat -c %a out/d/sub").Text);
    }

    [Fact]
    public void ListSpellsOutWhatATerminalWouldObey()
    {
        WriteEncrypted("t", [.. Entry('0', "a\e[2J\nb"), .. End]);

        Assert.Equal(@"a\u001b[2J\u000ab", Aesx($"{Extract} --list").AssertDone().Text.TrimEnd());
    }

    [Fact]
    public void SeveralTopEntriesNeedAFolderOfTheirOwn()
    {
        WriteEncrypted("t", [.. Entry('0', "a", "1"), .. Good, .. End]);

        Aesx(Extract).AssertFails(1, "several entries at its top");
        Assert.Equal(["key", "t"], Entries);

        Directory.CreateDirectory(PathOf("out"));
        Aesx($"{Extract} --output-dir out").AssertDone();
        Aesx($"{Extract} --output-dir out").AssertFails(1, "It exists");
        Assert.Equal(["key", "out", "out/a", "out/d", "out/d/good", "t"], Entries);
    }

    [Fact]
    public void AStrangersArchiveAddsNoHiddenEntryToAFolderInUse()
    {
        Write("tar", [.. Entry('0', ".bash_profile", "x"), .. End]);
        Shell($"aesx keygen --pair -o id && aesx encrypt tar -o theirs --recipient id.pub && aesx encrypt tar -o t {WithKey}");

        Aesx("extract theirs --identity id").AssertFails(1, "It is hidden");
        Assert.DoesNotContain(".bash_profile", Entries);

        Aesx("extract theirs --identity id --output-dir out").AssertDone();
        Aesx(Extract).AssertDone();
        Assert.Equal(Read("out/.bash_profile"), Read(".bash_profile"));
    }

    [Fact]
    public void AnOwnerThatGnuTarWritesInBinaryIsRead() => Assert.Equal(
        "d/\n",
        Shell($"mkdir d; tar -c --owner=:4294967294 --group=:3000000 d | aesx encrypt {WithKey} | aesx extract - {WithKey} --list")
            .AssertDone().Text);

    // The pipe holds the tool up after its first entries, while the script acts.
    [Theory]
    [InlineData("mkdir out/d; tail -c 1000 t", 1, "out/d")]
    [InlineData("kill -TERM $(cat pid); while [ -d out/.aesx-* ]; do sleep 0.02; done; sleep 0.3", 143, null)]
    public void ARivalOrASignalRemovesTheTemporaryTree(string act, int exitCode, string? left)
    {
        WriteEncrypted("t", [.. Entry('5', "a/", mode: "500"), .. Entry('0', "a/b"), .. Good, .. new byte[100_000]]);

        Outcome outcome = Shell($$"""
            mkdir out; { head -c -1000 t; until [ -e out/.aesx-*/d/good ]; do sleep 0.02; done
              [ $(stat -c %a out/.aesx-*) = 700 ] || touch open; {{act}}; } |
              {{AsUser}} bash -c 'echo $$ > pid; exec aesx extract - {{WithKey}} --output-dir out'
            """);

        Assert.Equal(exitCode, outcome.ExitCode);
        Assert.Equal(new[] { "key", "out", left, "pid", "t" }.OfType<string>(), Entries);
    }

    [Fact]
    public void AFailedFlushLeavesNothing()
    {
        WriteEncrypted("t", [.. Good, .. End]);

        Shell($"{Injecting("fsync:error=EIO")} aesx {Extract}").AssertFails(1, "Input/output error");

        Assert.Equal(["key", "t"], Entries);
    }

    [Fact]
    public void ReadOnlyFoldersWorkWithoutPrivileges()
    {
        WriteEncrypted(
            "t", [.. Entry('5', "d/", mode: "555"), .. Entry('5', "d/e/", mode: "0"), .. Entry('5', "d/e/f/"), .. Good, .. End]);

        Outcome outcome = Shell($"{AsUser} aesx {Extract} && stat -c '%a %Y' d d/e; chmod -R u+rwx d");

        Assert.Equal("555 1610612736\n0 1610612736\n", outcome.AssertDone().Text);
    }

    [Theory]
    [InlineData("unshare -Ur", WithKey, WithKey, "6755")]
    [InlineData("unshare -Ur", "--recipient id.pub", "--identity id", "755")]
    [InlineData(AsUser, WithKey, WithKey, "755")]
    public void OnlyRootGetsSetIdProgramsAndNotFromAPublicKey(string user, string encrypting, string opening, string mode)
    {
        Write("tar", [.. Entry('0', "program", "x", mode: "6755"), .. End]);

        Outcome outcome = Shell($"""
            aesx keygen --pair -o id --quiet && aesx encrypt tar -o t {encrypting} &&
              {user} aesx extract t {opening} && stat -c %a program
            """).AssertDone();

        Assert.Equal(mode + '\n', outcome.Text);
        Assert.Equal(mode == "755", outcome.Error.Contains("set-user-ID", StringComparison.Ordinal));
    }

    [Fact]
    public void RootRestoresOwnersOrFails()
    {
        byte[] owner = Extended("uid=3000000000", "gid=12345");
        WriteEncrypted(
            "t", [.. owner, .. Entry('5', "d/"), .. owner, .. Good, .. owner, .. Entry('2', "d/l", target: "good"), .. End]);

        // This root has no other users to give a file to.
        Shell($"unshare -Ur aesx {Extract}").AssertFails(1, "owner and group cannot be kept");

        string expected = Environment.IsPrivilegedProcess ? "3000000000:12345\n" : Shell("stat -c %u:%g key").Text;
        Assert.Equal(expected, Shell($"aesx {Extract} && stat -c %u:%g d d/good d/l | uniq").AssertDone().Text);

        // The numbers are too large for a plain header, and must survive another round.
        Outcome again = Shell($"aesx encrypt d -o - {WithKey} | aesx decrypt {WithKey} | tar -tv | cut -d' ' -f2 | uniq");
        Assert.Equal(expected.Replace(':', '/'), again.AssertDone().Text);
    }
}
