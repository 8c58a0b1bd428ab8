using System.Security.Cryptography;
using System.Text.RegularExpressions;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>Reads the PEM blocks in a file of recipients or identities.</summary>
/// <remarks>
/// A recipient that was skipped could not open the files. <see cref="PemEncoding"/> alone would skip a damaged block, so
/// it gets one block at a time, and then the text that is left over is checked for the remains of any other key.
/// </remarks>
internal sealed partial class KeyPairFile : IDisposable
{
    private const int LongestFile = 1024 * 1024;

    private readonly List<AesxRecipient> _recipients = [];
    private readonly List<AesxIdentity> _identities = [];

    public IReadOnlyList<AesxRecipient> Recipients => _recipients;

    public int IdentityCount => _identities.Count;

    /// <param name="source">The file.</param>
    /// <param name="wanted">The kind of key that the caller will take from it.</param>
    public static KeyPairFile Read(Stream source, PemKeyKind wanted)
    {
        Transfer.RequireReadable(source);
        using var buffer = new SecretBytes(LongestFile + 1);
        ReadOnlySpan<byte> content =
            buffer.Span[..source.ReadAtLeast(buffer.Span, LongestFile + 1, throwOnEndOfStream: false)];
        if (content.Length > LongestFile)
        {
            throw new FormatException("It is longer than 1 MiB, so it is not a file of recipients or identities.");
        }

        using var text = SecretText.Decode(content);
        var file = new KeyPairFile();
        try
        {
            SimplifyBlanks(text.Span);
            file.TakeBlocks(text.Span);
            file.MatchIdentities();
            if (file._recipients.Count == 0 &&
                (!DamagedBlock().IsMatch(text.Span) || Hints.Recognize(content) != KnownFormat.Unknown))
            {
                string missing = $"It holds no {wanted.Name}: no line reads '-----BEGIN {wanted.Label}-----'.";
                throw new FormatException(Hints.Describe(content) is { } hint ? $"{missing} {hint}" : missing);
            }

            Refuse(text.Span, DamagedBlock(),
                "belongs to a block that is cut, or whose BEGIN or END line is damaged or unknown.");
            Refuse(text.Span, OtherEncoding(), "is in another encoding than the start of the file. Save each part as UTF-8.");
            if (wanted == PemKeyKind.Recipient)
            {
                Refuse(text.Span, ForeignPublicKey(),
                    "holds another program's public key, whose owner could not open the files. " +
                    "Replace it by an AesX public key, or put # before it.");
            }

            return file;
        }
        catch
        {
            file.Dispose();
            throw;
        }
    }

    /// <summary>Returns one identity or more, which the caller disposes.</summary>
    public AesxIdentity[] TakeIdentities()
    {
        AesxIdentity[] identities = _identities.Count > 0
            ? [.. _identities]
            : throw new FormatException("It holds only a public key, which cannot decrypt. Give the identity's file.");
        _identities.Clear();
        return identities;
    }

    public void Dispose() => _identities.ForEach(identity => identity.Dispose());

    /// <summary>Leaves one LF for each line end, and turns every other blank into a space.</summary>
    private static void SimplifyBlanks(Span<char> text)
    {
        for (int at = 0; at < text.Length; at++)
        {
            bool endsLine = text[at..] is ['\n', ..] or (['\r', ..] and not ['\r', '\n', ..]);
            text[at] = endsLine ? '\n' : TextRules.IsBlank(text[at]) ? ' ' : text[at];
        }
    }

    private static int LineOf(ReadOnlySpan<char> text, int index) => 1 + text[..index].Count('\n');

    private static void Refuse(ReadOnlySpan<char> text, Regex pattern, string problem)
    {
        foreach (ValueMatch match in pattern.EnumerateMatches(text))
        {
            throw new FormatException($"Line {LineOf(text, match.Index)} {problem}");
        }
    }

    /// <summary>Reads each block, and overwrites all of it but its line ends with spaces.</summary>
    private void TakeBlocks(Span<char> text)
    {
        foreach (ValueMatch match in Block().EnumerateMatches(text))
        {
            // Whoever comments a recipient out means to remove it.
            Span<char> before = text[..match.Index], block = text.Slice(match.Index, match.Length);
            string? problem = before[(before.LastIndexOf('\n') + 1)..].Contains('#')
                ? "is commented out. Delete the whole block, or remove the #."
                : TryAdd(block);
            if (problem is not null)
            {
                throw new FormatException($"The key at line {LineOf(text, match.Index)} {problem}");
            }

            foreach (ref char character in block)
            {
                character = character == '\n' ? '\n' : ' ';
            }
        }
    }

    /// <summary>Returns what is wrong with the block, or null if its key has been added.</summary>
    private string? TryAdd(ReadOnlySpan<char> block)
    {
        if (!PemEncoding.TryFind(block, out PemFields fields))
        {
            return "is not base64. Remove any quoting or comment marks, and check that no characters were lost.";
        }

        bool isIdentity = block[fields.Label].SequenceEqual(PemKeyKind.Identity.Label);
        PemKeyKind kind = isIdentity ? PemKeyKind.Identity : PemKeyKind.Recipient;
        using SecretBytes? key = kind.TryDecode(block[fields.Base64Data]);
        if (key is null)
        {
            return "fails its checksum, so it is mistyped, cut or damaged.";
        }

        if (isIdentity)
        {
            // Thousands would fit in the file, and each takes time to expand.
            _identities.Add(_identities.Count < AesxHeader.MostRecipients
                ? new AesxIdentity(key.Span)
                : throw new FormatException($"It holds more than {AesxHeader.MostRecipients} identities."));
            return null;
        }

        if (XWingPublicKey.TryImport(key.Span) is not { } publicKey)
        {
            return "is not a valid public key.";
        }

        _recipients.Add(new AesxRecipient(publicKey));
        return null;
    }

    // A seed alone is enough, so a file that has lost its recipient block still works.
    private void MatchIdentities()
    {
        if (_recipients.Count == 0)
        {
            _recipients.AddRange(_identities.ConvertAll(identity => identity.Recipient));
        }
        else if (!_identities.TrueForAll(identity => _recipients.Contains(identity.Recipient)))
        {
            throw new FormatException("Its recipient block is not the public key of its identity.");
        }
    }

    [GeneratedRegex(@"-----BEGIN AESX (RECIPIENT|IDENTITY)-----[^-]*-----END AESX \1-----")]
    private static partial Regex Block();

    // Either half of a BEGIN or END line, or a file that stops inside one. A sentence may mention such a line, but not
    // with its dashes.
    [GeneratedRegex(@"(?m)(^[^A-Za-z\n]*|-)(BEGIN|END) AESX|(?i:RECIPIENT|IDENTITY)-----|^ *-----B[A-Z ]*\z")]
    private static partial Regex DamagedBlock();

    [GeneratedRegex($"{TextRules.Utf16DashesInUtf8}|{TextRules.Utf8DashesInUtf16}|{TextRules.SwappedUtf16Dashes}")]
    private static partial Regex OtherEncoding();

    // A public key of age, SSH or PEM that does not follow a #.
    [GeneratedRegex(@"(?m)^[^#\n]*?(\bage1\S{58}|(ssh|ecdsa)-\S{1,64} +AAAA|BEGIN [A-Z0-9 ]{0,32}(PUBLIC KEY|CERTIFICATE-))")]
    private static partial Regex ForeignPublicKey();
}
