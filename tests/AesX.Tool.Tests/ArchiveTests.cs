using System.Formats.Tar;
using AesX.Files;

namespace AesX.Tool.Tests;

/// <summary><c>aesx encrypt FOLDER</c>.</summary>
public class ArchiveTests : ArchiveTest
{
    private const string List = $"aesx extract --list {WithKey}";

    [Theory]
    [InlineData("", $"aesx extract d.tar.aesx {WithKey} --output-dir out")]
    [InlineData(AsUser, $"aesx extract - {WithKey} --output-dir out < <(cat d.tar.aesx)")]
    [InlineData("", $"aesx decrypt d.tar.aesx {WithKey} -o - | tar -xp -C out --warning=no-timestamp")]
    public void ATreeComesBackAsItWas(string user, string extract)
    {
        MakeTree();

        Assert.Empty(Shell($"mkdir out && {user} aesx encrypt d {WithKey} && {user} {extract}").AssertDone().Error);

        Assert.Equal(Describe("d"), Describe("out/d"));
        Assert.Equal("d\n", Shell("ls -A out").Text);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(3)]
    public void ManyFilesKeepTheirOrderAndContent(int threads)
    {
        string[] names = [.. Enumerable.Range(0, 1500).Select(index => $"d/{index / 50:00}/{index:0000}")];
        Dictionary<string, byte[]> files = names.Index().ToDictionary(
            file => file.Item, file => WriteRandom(file.Item, file.Index % 97 == 0 ? 16_380 + (file.Index / 97) : file.Index));

        byte[] tar = Decrypt(Aesx($"encrypt d -o - {WithKey} --threads {threads}").AssertDone().Output);

        using var reader = new TarReader(new MemoryStream(tar));
        List<string> found = [];
        while (reader.GetNextEntry(copyData: true) is { } entry)
        {
            Assert.Equal(TarEntryFormat.Pax, entry.Format);
            if (entry.EntryType == TarEntryType.RegularFile)
            {
                found.Add(entry.Name);
                Assert.Equal(files[entry.Name], ((MemoryStream)entry.DataStream!).ToArray());
            }
        }

        Assert.Equal(names, found);
    }

    [Theory]
    [InlineData(".", "p/d/", "p/d.tar.aesx", "d")]
    [InlineData("p/d", ".", "p/d.tar.aesx", "d")]
    [InlineData("p/d/sub", "..", "p/d.tar.aesx", "d")]
    [InlineData(".", "link", "link.tar.aesx", "link")]
    [InlineData(".", "link/sub/..", "p/d.tar.aesx", "d")]
    public void AnySpellingOfTheFolderGivesItAName(string from, string folder, string archive, string name) => Assert.Equal(
        $"{name}/\n{name}/sub/\n",
        Shell($"mkdir -p p/d/sub; ln -s p/d link; k=$PWD/key; (cd {from}; aesx encrypt {folder} -k $k) && {List} {archive}")
            .AssertDone().Text);

    [Theory]
    [InlineData("d e", "Give it alone")]
    [InlineData("e/f d", "Give it alone")]
    [InlineData("d --update", "--update is for -r")]
    [InlineData("d --preserve", "--preserve is for -r")]
    [InlineData("d --output-dir e", "which -o names")]
    [InlineData("d --exclude a?", "The only wildcards are * and **")]
    [InlineData("d --exclude ../a", "names nothing below the folder")]
    public void WhatMakesNoSenseForAFolderIsRefused(string arguments, string cause)
    {
        WriteText("d/f", "1");
        WriteText("e/f", "2");

        Aesx($"encrypt {arguments} {WithKey}").AssertFails(2, cause);

        Assert.Equal(["d", "d/f", "e", "e/f", "key"], Entries);
    }

    [Theory]
    [InlineData("x", "a.o s/ s/b.o s/t/ s/t/c.o")]
    [InlineData("*.o", "s/ s/t/ s/x x/ x/y")]
    [InlineData("x/", "a.o s/ s/b.o s/t/ s/t/c.o s/x")]
    [InlineData("/x", "a.o s/ s/b.o s/t/ s/t/c.o s/x")]
    [InlineData("s/*.o", "a.o s/ s/t/ s/t/c.o s/x x/ x/y")]
    [InlineData("s/**/*.o", "a.o s/ s/t/ s/x x/ x/y")]
    [InlineData("*.*", "s/ s/t/ s/x x/ x/y")]
    [InlineData("X --exclude t --exclude y", "a.o s/ s/b.o s/x x/")]
    public void PatternsLeaveEntriesOut(string pattern, string kept)
    {
        Array.ForEach(["a.o", "s/b.o", "s/t/c.o", "s/x", "x/y"], name => WriteText($"d/{name}", name));

        Aesx($"encrypt d {WithKey} --exclude {pattern}").AssertDone();

        string[] listed = Aesx($"extract d.tar.aesx --list {WithKey}").Text.Split(Environment.NewLine)[1..^1];
        Assert.Equal(kept.Split(' '), listed.Select(name => name["d/".Length..]).Order(StringComparer.Ordinal));
    }

    [Theory]
    [InlineData("mkfifo d/bad", "FIFO")]
    [InlineData("touch d/bad; chmod 0 d/bad", "Permission denied")]
    [InlineData("mkdir -m 0 d/bad", "Permission denied")]
    [InlineData(@"touch d/bad$'\xff'", "not valid UTF-8")]
    [InlineData(@"mkdir d/bad$'\xff'", "not valid UTF-8")]
    [InlineData(@"touch d/bad$'\xff' d/bad$'\xef\xbf\xbd'", "not valid UTF-8")]
    [InlineData(@"ln -s $'\xff' d/bad", "not valid UTF-8")]
    [InlineData("mkdir -p d/bad/$(printf '123456789/%.0s' {1..307})", "longer than 3072 bytes")]
    public void AnEntryThatCannotBeStoredFailsUnlessItIsExcluded(string make, string cause)
    {
        WriteText("d/a", "1");
        WriteText("d.tar.aesx", "old");

        Shell($"{make}; {AsUser} aesx encrypt d {WithKey} -f").AssertFails(1, cause);
        Assert.Equal("old"u8, Read("d.tar.aesx"));

        Outcome excluded = Shell($"{AsUser} aesx encrypt d {WithKey} -f --exclude 'bad*'; rm -rf d/bad*; {List} d.tar.aesx");
        Assert.Equal("d/\nd/a\n", excluded.AssertDone().Text);
    }

    [Fact]
    public void TheDeepestTreeThatCanBeStoredCanBeExtracted() => Assert.Equal(
        "end\n",
        Shell($$"""
            set -e; deep=d/$(printf 'aaaa/%.0s' {1..613}); mkdir -p $deep; echo end > $deep/12345
            aesx encrypt d {{WithKey}}; aesx extract d.tar.aesx {{WithKey}} --output-dir out; cat out/$deep/12345
            """).AssertDone().Text);

    // The reader of the pipe holds the tool up in the middle of "a", while the folder is changed.
    [Theory]
    [InlineData("truncate -s 1 d/a", "d/a")]
    [InlineData("echo more >> d/a", "d/a")]
    [InlineData("touch -r d/a time; echo x | dd of=d/a conv=notrunc status=none; touch -r time d/a", "d/a")]
    [InlineData("rm d/z", "d/z")]
    public void AChangeNeverGivesAPipeAnAuthenticArchive(string change, string path)
    {
        Shell($$"""
            mkdir d; truncate -s 64M d/a d/z
            aesx encrypt d -o - {{WithKey}} --threads 2 | { head -c 100000; {{change}}; cat; } > piped
            """).AssertFails(1, $"'{path}': It changed or vanished");

        Assert.Equal(4, Aesx($"verify piped {WithKey}").ExitCode);
    }

    [Fact]
    public void AFolderThatIsSwappedMeanwhileIsNotMixedWithItsSuccessor() => Shell($$"""
        mkdir -p d/z; truncate -s 64M d/0; touch d/{1..1500} d/z/old d/z/both
        aesx encrypt d -o - {{WithKey}} | { head -c 100000; mv d before; mkdir -p d/z; touch d/z/both; cat; } > piped
        """).AssertFails(1, "It changed or vanished");

    [Fact]
    public void AnEmptyFolderReplacesNoArchive()
    {
        Shell($"mkdir d; touch d/a; aesx encrypt d {WithKey}; rm d/a; aesx encrypt d {WithKey} -f").AssertFails(1, "disk mounted");

        Assert.Equal(
            "d/\nd/a\nd/\n", Shell($"{List} d.tar.aesx; aesx encrypt d -o new -f {WithKey} && {List} new").AssertDone().Text);
    }

    // A read that ends early is what the tool sees of a file that was cut and written again.
    [Theory]
    [InlineData(100, "-o - > d.tar.aesx")]
    [InlineData(100_000, "")]
    public void AFileThatChangedIsReadAgain(int length, string output)
    {
        byte[] content = WriteRandom("d/a", length);

        Shell($"{Injecting("read:retval=0:when=1..2")} -P $PWD/d/a aesx encrypt d {WithKey} --threads 1 {output}").AssertDone();
        Aesx($"extract d.tar.aesx {WithKey} --output-dir out").AssertDone();
        Assert.Equal(content, Read("out/d/a"));

        byte[] good = Read("d.tar.aesx");
        Shell($"{Injecting("read:retval=0")} -P $PWD/d/a aesx encrypt d {WithKey} -f").AssertFails(1, "It changed");
        Assert.Equal(good, Read("d.tar.aesx"));
    }

    [Theory]
    [InlineData("echo old > d/out; aesx encrypt d -o d/out -f -k key", "d/\n")]
    [InlineData("echo old > d/out; ln d/out d/twin; aesx encrypt d -o d/out -f -k key", "d/\nd/twin\n")]
    [InlineData("aesx encrypt d -o - -k key > d/out", "d/\n")]
    public void TheArchiveIsLeftOutOfItself(string encrypt, string listed)
    {
        Outcome outcome = Shell($"mkdir d; {encrypt} && {List} d/out").AssertDone();

        Assert.Equal((listed, "Left out 'd/out', which is the archive itself.\n"), (outcome.Text, outcome.Error));
    }

    [Theory]
    [InlineData("ln key d/secret", WithKey)]
    [InlineData("aesx keygen --pair -o d/secret --quiet", "--recipient d/secret.pub")]
    public void TheSecretIsNotLockedInside(string make, string secret)
    {
        Shell($"mkdir d; {make}; aesx encrypt d {secret}").AssertFails(2, "'d/secret' holds the secret");
        Aesx($"encrypt d {secret} --exclude secret").AssertDone();
    }

    [Fact]
    public void RecipientsArmorAndAContextWorkAsForFiles()
    {
        WriteText("d/a", "text");
        Aesx("keygen --pair -o id").AssertDone();

        Aesx("encrypt d --recipient id.pub --armor --context monday").AssertDone();

        Assert.StartsWith("-----BEGIN AESX", Encoding.ASCII.GetString(Read("d.tar.aesx")));
        Assert.Equal(3, Aesx("extract d.tar.aesx --identity id --output-dir out").ExitCode);
        Aesx("extract d.tar.aesx d/a --identity id --context monday --output-dir out").AssertDone();
        Assert.Equal("text"u8, Read("out/d/a"));
    }

    [Fact]
    public void ARedirectedOutputNeedsItsOption() => Shell($"mkdir d; aesx encrypt d {WithKey} > out").AssertFails(2, "Add -o -");

    [Fact]
    public void APassphraseIsAskedFor()
    {
        WriteText("d/a", "text");

        using Child terminal = StartOnTerminal($"aesx encrypt d {Cheaply} && aesx extract d.tar.aesx --output-dir out");
        terminal.Expect("New passphrase: ").Type("right\r").Expect("again").Type("right\r");
        terminal.Expect("Passphrase for 'd.tar.aesx': ").Type("right\r");
        terminal.Wait().AssertDone();

        Assert.Equal("text"u8, Read("out/d/a"));
    }

    [Fact]
    public void AnAccessControlListNarrowsTheStoredPermissions() => Assert.Equal(
        "600\n",
        Shell($"""
            set -e; mkdir d; touch d/a; chmod 600 d/a; {Prerequisite.Program("setfacl")} -m u:12345:rw d/a
            aesx encrypt d {WithKey}; aesx extract d.tar.aesx {WithKey} --output-dir out; stat -c %a out/d/a
            """).AssertDone().Text);

    // The tool stops when head has what it needs, so the file is never read to its end.
    [Fact]
    public void AFileOfMoreThan8GiBStatesItsLength() => Assert.Contains(
        " 9663676416 ",
        Shell($"mkdir d; truncate -s 9G d/a; aesx encrypt d -o - {WithKey} | aesx decrypt {WithKey} | head -c 10240 | tar -tv")
            .Text);

    private static byte[] Decrypt(byte[] file)
    {
        using var secret = AesxSecret.FromKey(Convert.FromHexString(Key));
        return AesxFile.Decrypt(secret, file);
    }
}
