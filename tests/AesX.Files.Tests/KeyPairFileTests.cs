using CsCheck;
using static AesX.Files.Tests.Version2;

namespace AesX.Files.Tests;

public class KeyPairFileTests
{
    private static readonly string IdentityFile = Text("identity-1.key");
    private static readonly string First = Block("RECIPIENT", Recipient(1).Key.Bytes);
    private static readonly string Second = Block("RECIPIENT", Recipient(2).Key.Bytes);

    private static readonly Dictionary<string, Func<string, byte[]>> Savings = new()
    {
        ["as written"] = Utf8,
        ["CRLF"] = text => Utf8(text.ReplaceLineEndings("\r\n")),
        ["CR"] = text => Utf8(text.ReplaceLineEndings("\r")),
        ["one line"] = text => Utf8(text.ReplaceLineEndings(" ")),
        ["no line ends"] = text => Utf8(text.ReplaceLineEndings("")),
        ["indented"] = text => Utf8("key: |\n\t " + text.ReplaceLineEndings(" \n\n\t ")),
        ["no-break spaces"] = text => Utf8(text.ReplaceLineEndings("\n\u00A0\u200B")),
        ["byte order marks"] = text => Utf8(text.Replace("-----BEGIN", "\uFEFF-----BEGIN")),
        ["UTF-16"] = text => Encoding.Unicode.GetBytes("\uFEFF" + text.ReplaceLineEndings("\r\n")),
        ["UTF-16 big-endian"] = text => Encoding.BigEndianUnicode.GetBytes("\uFEFF" + text),
        ["no-break spaces in the labels"] = text => Utf8(text.Replace(' ', '\u00A0')),
        ["a code page"] = text => Encoding.Latin1.GetBytes("# José's key\n" + text),
        ["in a mail"] = text => Utf8($"Copy from BEGIN AESX RECIPIENT on:\n```\n{text}```\n-- \nZoë"),
    };

    private static readonly Dictionary<string, (Func<string, string> Damage, string Cause)> Damages = new()
    {
        ["mistyped"] = (text => text[..40] + (text[40] == 'A' ? 'B' : 'A') + text[41..], "at line 29 fails its checksum"),
        ["a line lost"] = (text => text.Remove(31, 65), "mistyped, cut or damaged"),
        ["a line doubled"] = (text => text.Insert(31, text.Substring(31, 65)), "fails its checksum"),
        ["cut"] = (text => text[..500] + "\n", "Line 29 belongs to a block that is cut"),
        ["no BEGIN line"] = (text => text[31..], "BEGIN or END line is damaged"),
        ["a dash lost"] = (text => text[1..], "Line 29 belongs to a block"),
        ["long dashes"] = (text => text.Replace("-----", "\u2014\u2013"), "Line 29 belongs to a block"),
        ["lower case"] = (text => string.Concat(text.Select(char.ToLowerInvariant)), "Line 29 belongs to a block"),
        ["another label"] = (text => text.Replace("RECIPIENT", "RECIPIENT V3"), "unknown"),
        ["quoted"] = (text => "> " + text.ReplaceLineEndings("\n> "), "not base64"),
        ["commented out"] = (text => "# " + text, "commented out"),
    };

    public static TheoryData<string> SavingNames => [.. Savings.Keys];

    public static TheoryData<string> DamageNames => [.. Damages.Keys];

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    public void ItWritesTheStoredFiles(int number)
    {
        using AesxIdentity identity = Identity(number);
        MemoryStream whole = new(), half = new();
        identity.WriteTo(whole);
        identity.Recipient.WriteTo(half);

        Assert.Equal(Bytes($"identity-{number}.key"), whole.ToArray());
        Assert.Equal(whole.ToArray()[..First.Length], half.ToArray());
    }

    [Theory]
    [MemberData(nameof(SavingNames))]
    public void AFileReadsTheSameHoweverItWasSaved(string name)
    {
        using var identity = AesxIdentity.Read(new MemoryStream(Savings[name](IdentityFile)));

        Assert.Equal(Seed(1), identity.Key.CopySeed().Span);
        Assert.Equal([Recipient(1)], ReadRecipients(Savings[name](IdentityFile)));
        Assert.Equal([Recipient(1), Recipient(2)], ReadRecipients(Savings[name](Text("recipients-1-2.pub"))));
    }

    [Theory]
    [MemberData(nameof(DamageNames))]
    public void ADamagedBlockAmongGoodOnesIsRefused(string name)
    {
        (Func<string, string> damage, string cause) = Damages[name];

        AssertRefused(Utf8(First + damage(Second) + First), cause);
        AssertRefused(Utf8(First + damage(Second)), cause);
    }

    [Fact]
    public void ABlockThatWasAppendedInAnotherEncodingIsNotSkipped()
    {
        Encoding[] encodings = [Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode];
        Assert.All(
            from first in encodings
            from second in encodings
            where first != second
            from mark in (string[])["", "\uFEFF"]
            select (byte[])[.. first.GetBytes("\uFEFF" + First), .. second.GetBytes(mark + Second)],
            file => AssertRefused(file, "another encoding"));
        AssertRefused(Encoding.BigEndianUnicode.GetBytes(First), "without a byte order mark");
    }

    [Theory]
    [InlineData("", "empty")]
    [InlineData("hello\n", "no line reads")]
    [InlineData("000102030405060708090a0b0c0d0e0f000102030405060708090a0b0c0d0e0f\n", "symmetric key")]
    [InlineData("# created: today\nAGE-SECRET-KEY-1QQQ\n", "of age")]
    [InlineData("age1pq1qqq\n", "of age")]
    [InlineData("ssh-ed25519 AAAA me@example\n", "SSH")]
    [InlineData("-----BEGIN OPENSSH PRIVATE KEY-----\n", "SSH")]
    [InlineData("-----BEGIN PGP PUBLIC KEY BLOCK-----\n", "OpenPGP")]
    [InlineData("-----BEGIN PUBLIC KEY-----\n", "another program")]
    [InlineData("-----BEGIN AESX ENCRYPTED FILE-----\n", "an encrypted AesX file")]
    [InlineData("\u0089AESX\r\n\u001A\u0001", "an encrypted AesX file")]
    public void AnotherKindOfFileIsNamed(string content, string cause) =>
        AssertRefused(Encoding.Latin1.GetBytes(content), cause);

    [Theory]
    [InlineData("identity-1.key", "an AesX identity")]
    [InlineData("recipients-1-2.pub", "an AesX public key")]
    public void AKeyPairIsNoKeyFile(string name, string cause) =>
        Assert.Contains(cause, Assert.Throws<FormatException>(() => KeyFile.Read(new MemoryStream(Bytes(name)))).Message);

    [Fact]
    public void AnIdentityFileHoldsOneSeedAndNoOtherSeedsRecipient()
    {
        string seed = IdentityFile[First.Length..];
        using var alone = AesxIdentity.Read(new MemoryStream(Utf8(seed)));

        Assert.Equal([Recipient(1), Recipient(1)], [alone.Recipient, .. ReadRecipients(Utf8(seed))]);
        Assert.Contains("only a public key", RefusalOfIdentity(Utf8(First)));
        Assert.Contains("2 identities", RefusalOfIdentity(Utf8(IdentityFile + Text("identity-2.key"))));
        AssertRefused(Utf8(Second + seed), "not the public key of its identity");
        AssertRefused(Utf8(First + seed.Replace("AQEB", "AQEC")), "key at line 29 fails its checksum");
        AssertRefused(Utf8(string.Concat(Enumerable.Repeat(seed, 65))), "more than 64 identities");
    }

    [Theory]
    [InlineData("age1qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq")]
    [InlineData("Bob: age1qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq # laptop")]
    [InlineData("ssh-ed25519 AAAAC3Nz bob@example")]
    [InlineData("ecdsa-sha2-nistp256 AAAAE2Vj")]
    [InlineData("-----BEGIN PGP PUBLIC KEY BLOCK-----")]
    [InlineData("-----BEGIN CERTIFICATE-----")]
    public void AnotherProgramsKeyAmongRecipientsIsRefusedUnlessItIsAComment(string line)
    {
        string Refusal(string file) => Assert.Throws<FormatException>(() => ReadRecipients(Utf8(file))).Message;

        Assert.StartsWith("Line 1 holds another program's", Refusal($"{line}\r\n{First}"));
        Assert.StartsWith("Line 29 holds another program's", Refusal($"{First}{line}\n{Second}"));
        Assert.StartsWith("Line 29 holds another program's", Refusal(First + line));
        Assert.Equal([Recipient(1)], ReadRecipients(Utf8($"# {line}\n{First}")));
        AesxIdentity.Read(new MemoryStream(Utf8($"{line}\n{IdentityFile}"))).Dispose();
    }

    [Fact]
    public void TextThatOnlyMentionsOtherProgramsDoesNoHarm() => Assert.Equal(
        [Recipient(1)],
        ReadRecipients(Utf8($"-----BEGIN PGP SIGNED MESSAGE-----\nThis replaces my ssh-key and age1...; see page12.\n{First}")));

    [Fact]
    public void AFileOfSeveralIdentitiesOpensWhatIsForAnyOfThem()
    {
        IReadOnlyList<AesxIdentity> identities =
            AesxIdentity.ReadAll(new MemoryStream(Utf8(Text("identity-3.key") + Text("identity-2.key"))));
        using var secret = AesxSecret.FromIdentities(identities);
        Assert.All(identities, identity => identity.Dispose());

        Assert.Equal([Recipient(3), Recipient(2)], identities.Select(identity => identity.Recipient));
        Assert.Equal(ToTwo.Plaintext, AesxFile.Decrypt(secret, ToTwo.Ciphertext));
        Assert.Throws<ArgumentException>("identities", () => AesxSecret.FromIdentities());
    }

    [Fact]
    public void ALongOrCutFileIsRefused()
    {
        Assert.Single(ReadRecipients(Utf8(First.PadRight(1024 * 1024))));
        AssertRefused(Utf8(First.PadRight((1024 * 1024) + 1)), "longer than 1 MiB");
        Assert.All(
            Enumerable.Range(6, 40).Concat(Enumerable.Range(Second.Length - 40, 39)),
            length => AssertRefused(Utf8(First + Second[..length]), "cut"));
    }

    // A coefficient of 4095 in ML-KEM's half. Then X25519 points: of order 2, 4, 4 and 8, and two that are not reduced.
    [Theory]
    [InlineData(0, "ffff")]
    [InlineData(1184, "0000000000000000000000000000000000000000000000000000000000000000")]
    [InlineData(1184, "0100000000000000000000000000000000000000000000000000000000000000")]
    [InlineData(1184, "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f")]
    [InlineData(1184, "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")]
    [InlineData(1184, "f6ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f")]
    [InlineData(1215, "80")]
    public void AnInvalidPublicKeyUnderAGoodChecksumIsRefused(int offset, string hex)
    {
        byte[] key = Recipient(1).Key.Bytes.ToArray();
        Convert.FromHexString(hex).CopyTo(key, offset);

        AssertRefused(Utf8(Block("RECIPIENT", key)), "not a valid public key");
    }

    [Fact]
    public Task OneEditGivesTheSameKeysOrARefusal()
    {
        AesxRecipient[] expected = [Recipient(2), Recipient(1)];
        byte[] file = Utf8(Second + IdentityFile);
        Gen<int> place = Gen.OneOf(
            Gen.Int[0, file.Length - 8], Gen.Int[Second.Length - 40, Second.Length + 40],
            Gen.Int[file.Length - 150, file.Length - 8]);
        return Seeded.CheckAsync(Gen.Select(place, Gen.Int[0, 8], Gen.Byte.Array[0, 4]).Array[5], edits =>
        {
            foreach ((int at, int removed, byte[] added) in edits)
            {
                Exception? exception = Record.Exception(
                    () => Assert.Equal(expected, ReadRecipients([.. file[..at], .. added, .. file[(at + removed)..]])));

                Assert.True(exception is null or FormatException, exception?.ToString());
            }

            return Task.CompletedTask;
        });
    }

    private static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text);

    private static string Block(string name, ReadOnlySpan<byte> key) =>
        PemEncoding.WriteString($"AESX {name}", [.. key, .. SHA256.HashData(key)[..4]]) + "\n";

    private static IReadOnlyList<AesxRecipient> ReadRecipients(byte[] file) => AesxRecipient.Read(new MemoryStream(file));

    private static string RefusalOfIdentity(byte[] file) =>
        Assert.Throws<FormatException>(() => AesxIdentity.Read(new MemoryStream(file))).Message;

    private static void AssertRefused(byte[] file, string cause)
    {
        string asRecipients = Assert.Throws<FormatException>(() => ReadRecipients(file)).Message;
        foreach (string message in (string[])[asRecipients, RefusalOfIdentity(file)])
        {
            Assert.Contains(cause, message);
            Assert.DoesNotMatch(@"\n|[\w+/]{16}", message);
        }
    }
}
