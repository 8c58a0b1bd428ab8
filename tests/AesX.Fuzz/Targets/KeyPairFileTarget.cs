using System.Numerics;
using System.Text.RegularExpressions;
using AesX.Files;

namespace AesX.Fuzz;

/// <summary>Files of recipients and identities.</summary>
internal sealed partial class KeyPairFileTarget : Target
{
    private static readonly byte[] Seed = SeedData.Bytes(32, seed: 1);
    private static readonly KeyPair Own = new(Seed), Other = new(SeedData.Bytes(32, seed: 2));

    public override IEnumerable<byte[]> Seeds =>
    [
        Encoding.UTF8.GetBytes(Own.RecipientBlock + Own.IdentityBlock),
        Encoding.UTF8.GetBytes($"# Ann\n{Own.RecipientBlock}\nBob:\n  {Other.RecipientBlock.Replace("\n", "\n  ")}"),
        .. SeedData.InEachEncoding(Own.IdentityBlock),
    ];

    public override IEnumerable<string> Words =>
    [
        .. SeedData.TextWords, "-----", "#", "> ", "=", "////", "\xC2\xA0", "-----BEGIN AESX ", "-----END AESX ",
        "RECIPIENT-----", "IDENTITY-----", "ENCRYPTED FILE-----", "age1", "ssh-", " AAAA", "-----BEGIN PGP ", Own.IdentityBlock,
    ];

    public override bool Check(byte[] input)
    {
        // Hardly any change gets past a checksum, so each input is also tried with its checksums repaired.
        string text = ToText(input), repaired = Block().Replace(text, RepairChecksum);
        if (repaired != text)
        {
            CheckFile(Encoding.UTF8.GetBytes(repaired));
        }

        return CheckFile(input);
    }

    private static bool CheckFile(byte[] file)
    {
        string hidden = Convert.ToBase64String(Seed);
        Reading recipients = Reading.OfFileAndPipe(file, RewriteRecipients, typeof(FormatException)).Hiding(hidden);
        Reading identity =
            Reading.Of(file, () => RewriteIdentities(new MemoryStream(file)), typeof(FormatException)).Hiding(hidden);
        string text = ToText(file);
        Require(
            recipients.IsAccepted || !identity.IsAccepted || ForeignKey().IsMatch(text),
            "an identity's file gives its recipient, unless it also lists another program's key");
        if (!recipients.IsAccepted)
        {
            return false;
        }

        MatchCollection blocks = Block().Matches(text);
        Require(Marker().Count(text) == 2 * blocks.Count, "no block is passed over");
        byte[][] keys = GetKeys(blocks, "RECIPIENT");
        KeyPair[] pairs = [.. GetKeys(blocks, "IDENTITY").Select(seed => new KeyPair(seed))];
        Require(keys.All(IsValidPublicKey), "every public key is valid");

        string expected = string.Concat(keys.Length > 0
            ? keys.Select(key => KeyPair.ToBlock(KeyPair.RecipientLabel, key))
            : pairs.Select(pair => pair.RecipientBlock));
        Require(recipients.Is(Encoding.ASCII.GetBytes(expected)), "the recipients are those of the file, in order");
        Require(pairs.All(pair => expected.Contains(pair.RecipientBlock, StringComparison.Ordinal)), "the halves match");
        string whole = string.Concat(pairs.Select(pair => pair.RecipientBlock + pair.IdentityBlock));
        Require(identity.Is(pairs is [] ? null : Encoding.ASCII.GetBytes(whole)), "the identities are those of the file, in order");
        return true;
    }

    private static byte[] RewriteRecipients(Stream source)
    {
        using var output = new MemoryStream();
        foreach (AesxRecipient recipient in AesxRecipient.Read(source))
        {
            recipient.WriteTo(output);
        }

        return output.ToArray();
    }

    private static byte[] RewriteIdentities(Stream source)
    {
        using var output = new MemoryStream();
        foreach (AesxIdentity identity in AesxIdentity.ReadAll(source))
        {
            identity.WriteTo(output);
            identity.Dispose();
        }

        return output.ToArray();
    }

    private static string ToText(byte[] file) => Filler().Replace(SeedData.ToText(file), " ");

    private static byte[]? Decode(Match block)
    {
        string digits = block.Groups["body"].Value;
        byte[] bytes = new byte[digits.Length];
        return Convert.TryFromBase64String(digits, bytes, out int length) && length > 4 ? bytes[..length] : null;
    }

    private static bool IsIntact(byte[] data) => KeyPair.AddChecksum(data[..^4]).SequenceEqual(data);

    private static string RepairChecksum(Match block) => Decode(block) is { } data && !IsIntact(data)
        ? block.Value.Replace(block.Groups["body"].Value, Convert.ToBase64String(KeyPair.AddChecksum(data[..^4])))
        : block.Value;

    private static byte[][] GetKeys(MatchCollection blocks, string kind) =>
    [
        .. blocks.Where(block => block.Groups["kind"].Value == kind).Select(block =>
            Decode(block) is { } data && IsIntact(data) ? data[..^4] : throw new BrokenPropertyException("checksums hold")),
    ];

    // ML-KEM's 768 coefficients of 12 bits are below 3,329, and X25519's point is below its prime and not 0 or 1.
    private static bool IsValidPublicKey(byte[] key)
    {
        var point = new BigInteger(key.AsSpan(KeyPair.LatticeKeySize), isUnsigned: true);
        return key.Length == KeyPair.LatticeKeySize + 32 && point > 1 && point < (BigInteger.One << 255) - 19 &&
            key[..(768 * 12 / 8)].Chunk(3).All(three =>
                (three[0] | ((three[1] & 0x0F) << 8)) < 3329 && ((three[1] >> 4) | (three[2] << 4)) < 3329);
    }

    [GeneratedRegex(@"(?<=-----)BEGIN AESX (?<kind>RECIPIENT|IDENTITY)-----(?<body>[^-]*)-----END AESX \k<kind>-----")]
    private static partial Regex Block();

    // Either half of a BEGIN or END line. The five dashes before a BEGIN belong to it, and end no other line.
    [GeneratedRegex("-(BEGIN|END) AESX |(?<!-(BEGIN|END) AESX )(RECIPIENT|IDENTITY)-----(?!-{0,4}BEGIN AESX )")]
    private static partial Regex Marker();

    [GeneratedRegex("age1| AAAA|PUBLIC KEY|CERTIFICATE-")]
    private static partial Regex ForeignKey();

    [GeneratedRegex(@"[\s\u200B\uFEFF\x1A-[\r\n]]")]
    private static partial Regex Filler();
}
