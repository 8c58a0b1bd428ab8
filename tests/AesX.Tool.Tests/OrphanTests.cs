namespace AesX.Tool.Tests;

/// <summary>What --update does about outputs whose inputs have gone.</summary>
public class OrphanTests : ToolTest
{
    private const string Update = $"aesx encrypt -r in --output-dir out --update {WithKey}";
    private const string Restore = $"aesx decrypt -r out --output-dir back {WithKey}";

    public OrphanTests()
    {
        WriteKey();
        Array.ForEach(["in/db", "in/db-wal", "in/notes/a"], name => WriteText(name, name));
    }

    [Theory]
    [InlineData("rm in/db-wal", "'out/db-wal.aesx'")]
    [InlineData("mv in/db in/DB", "'out/db.aesx'")]
    [InlineData("rm -r in/notes; echo now a file >in/notes", "'out/notes/a.aesx', 'out/notes'")]
    [InlineData("rmdir in/empty", "'out/empty'")]
    public void TheWorkIsDoneAndThenTheRunFailsUntilItIsToldWhatToDo(string change, string named)
    {
        Shell($"mkdir in/empty; {Update}; echo new >in/new; {change}").AssertDone();

        Outcome outcome = Shell(Update);

        Assert.Equal(1, outcome.ExitCode);
        Assert.Matches($"(?s)0 failed.*no input any more: {named}[.].*--orphans keep or --orphans delete", outcome.Error);
        string[] before = Entries;
        Assert.Contains("out/new.aesx", before);
        Shell($"{Update} --orphans keep").AssertDone();
        Assert.Equal(before, Entries);
        Shell($"{Update} --orphans delete && {Update} && {Restore} && diff -r in back").AssertDone();
    }

    [Theory]
    [InlineData("rm -r in/*", "", "found no file")]
    [InlineData("rm in/db; ln -s gone in/link", "", "a link")]
    [InlineData("rm in/db; mkdir unmounted", "unmounted", "'unmounted' has no input")]
    [InlineData("rm in/db; echo x | aesx encrypt -o out/theirs.aesx -k <(aesx keygen)", "", "not known to be under")]
    [InlineData("rm in/db; echo plain text >out/todo.aesx", "", "not known to be under")]
    public void NothingIsDeletedInDoubt(string change, string more, string cause)
    {
        Shell($"{Update}; {change}").AssertDone();
        string[] before = Entries;

        Outcome outcome = Shell($"{Update} {more} --orphans delete");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains(cause, outcome.Error);
        Assert.Equal(before, Entries);
    }

    [Fact]
    public void AFileForOtherRecipientsIsNotDeleted()
    {
        const string ForAnn = "aesx encrypt -r in --output-dir out --update --recipient ann.pub --orphans delete --quiet";
        Shell($"aesx keygen --pair -o ann; aesx keygen --pair -o bob; {ForAnn}").AssertDone();

        Shell($"aesx encrypt in/db -o out/bobs.aesx --recipient bob.pub; {ForAnn}").AssertFails(1, "'out/bobs.aesx' is not known");

        Assert.Contains("out/bobs.aesx", Entries);
    }

    [Fact]
    public void AKeptOrphanMayNotStayUnderAFormerSecret()
    {
        const string Later = "aesx encrypt -r in --output-dir out --update -k new --orphans keep --quiet";
        Shell($"{Update}; rm in/db; aesx keygen -o new").AssertDone();

        Shell($"{Later} --force").AssertFails(1, "'out/db.aesx' has no input any more, and is under another secret");

        Shell($"aesx rekey out/db.aesx {WithKey} --new-key-file new && {Later}").AssertDone();
    }

    [Theory]
    [InlineData("in/notes in")]
    [InlineData("in ./in")]
    public void ArgumentsThatOverlapMakeNoOrphans(string folders)
    {
        Shell($"aesx encrypt -r {folders} --update {WithKey} --orphans delete").AssertDone();

        Assert.Equal(3, Entries.Count(entry => entry.EndsWith(".aesx", StringComparison.Ordinal)));
    }

    [Theory]
    [InlineData("in/notes")]
    [InlineData("in/notes/a")]
    public void AFileCannotHaveTwoPlacesInAMirror(string inner) => Shell($"{Update} {inner}").AssertFails(2, "two places");

    [Fact]
    public void AnExcludedFolderIsAnOrphanOnlyIfTheSourceHasIt()
    {
        Shell($"{Update}; mkdir out/.versions; cp out/db.aesx out/.versions").AssertDone();

        Shell($"{Update} --exclude .versions --exclude notes --orphans delete").AssertDone();

        Assert.Equal("out/.versions/db.aesx out/db-wal.aesx out/db.aesx\n", Shell("echo $(find out -type f | LC_ALL=C sort)").Text);
    }

    [Fact]
    public void AnOrphanedFolderDoesNotKeepTheMirrorOpenToOthers() => Assert.Equal(
        "700\n",
        Shell($"chmod 755 in; {Update}; rm -r in/notes; chmod 700 in; {Update} --orphans keep && stat -c %a out").AssertDone().Text);

    [Theory]
    [InlineData("echo work >back/new")]
    [InlineData("echo work >>back/db; rm out/db.aesx")]
    public void DecryptingDeletesNoNewWork(string work)
    {
        Shell($"{Update}; {Restore} --update; {work}").AssertDone();
        string[] before = Entries;

        Shell($"{Restore} --update --orphans delete --quiet").AssertFails(1, "was not written by --update");

        Assert.Equal(before, Entries);
    }

    [Fact]
    public void OtherFilesInTheMirrorAreNoOrphans()
    {
        Shell($"{Update}; mkdir out/lost+found out/doc; touch out/doc/README; ln -s ../in out/link.aesx").AssertDone();
        string[] before = Entries;

        Shell($"{Update} && {Update} --orphans delete").AssertDone();

        Assert.Equal(before, Entries);
    }

    [Fact]
    public void TheCopyOfAFileThatIsNowExcludedIsAnOrphan() =>
        Shell($"{Update} --quiet; {Update} --exclude '*-wal' --quiet").AssertFails(1, "'out/db-wal.aesx'");

    [Fact]
    public void BesideTheirInputsOutputsAreOrphansToo()
    {
        const string InPlace = $"aesx encrypt -r in --update {WithKey} --quiet";

        Shell($"{InPlace}; rm in/db-wal in/notes/a; {InPlace} --exclude notes").AssertFails(1, "1 output has");

        Shell($"{InPlace} --exclude notes --orphans delete").AssertDone();
        Assert.Equal(["in", "in/db", "in/db.aesx", "in/notes", "in/notes/a.aesx", "key"], Entries);
    }

    [Fact]
    public void ADecryptedMirrorKeepsWhatIsExcludedAndWhatTheRunReads()
    {
        const string Into = "aesx decrypt -r back/out --output-dir back --update -k back/key --exclude '*.txt' --quiet";
        Shell($"{Update}; mkdir back; cp -a key out back; touch back/mine.txt; {Into} && rm back/out/db-wal.aesx").AssertDone();

        Shell(Into).AssertFails(1, "1 output has no input any more: 'back/db-wal'");

        Assert.Equal("db key mine.txt notes out\n", Shell($"{Into} --orphans delete && echo $(ls back)").AssertDone().Text);
    }
}
