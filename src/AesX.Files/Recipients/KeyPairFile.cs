using System.Text;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>The blocks of a file of recipients or identities.</summary>
/// <remarks>
/// <see cref="System.Security.Cryptography.PemEncoding"/> would pass over a damaged block, and so leave a recipient out
/// without a word.
/// </remarks>
internal sealed class KeyPairFile : IDisposable
{
    private const int LongestFile = 1024 * 1024;
    private const int Dashes = 5;

    private readonly List<AesxRecipient> _recipients = [];
    private readonly List<AesxIdentity> _identities = [];

    // The first line outside the blocks that holds another program's public key.
    private int? _foreignKeyLine;

    public IReadOnlyList<AesxRecipient> Recipients => _recipients;

    public int IdentityCount => _identities.Count;

    /// <param name="source">The file.</param>
    /// <param name="wanted">What to call missing if it has no block at all.</param>
    public static KeyPairFile Read(Stream source, KeyBlock wanted)
    {
        Transfer.RequireReadable(source);
        using var buffer = new SecretBytes(LongestFile + 1);
        ReadOnlySpan<byte> content =
            buffer.Span[..source.ReadAtLeast(buffer.Span, LongestFile + 1, throwOnEndOfStream: false)];
        if (content.Length > LongestFile)
        {
            throw new FormatException("It is longer than 1 MiB, so it is not a file of recipients or an identity.");
        }

        using var narrowed = new SecretBytes(content.Length);
        ReadOnlySpan<byte> text = CopyWithoutZeros(content, narrowed.Span);
        var file = new KeyPairFile();
        try
        {
            file.ReadBlocks(text);
            file.MatchIdentities();
            if (wanted == KeyBlock.Recipient && file is { _recipients.Count: > 0, _foreignKeyLine: int line })
            {
                throw new FormatException(
                    $"Line {line} holds another program's public key, whose owner could not open the files. " +
                    "Replace it by an AesX public key, or put # before it.");
            }

            return file._recipients.Count > 0 ? file
                : ForeignKeyPairs.Describe(content, text) is { } refusal ? throw new FormatException(refusal)
                : throw wanted.RefuseAsMissing();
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
            : throw new FormatException("It holds only a public key, which cannot decrypt: give the identity's file.");
        _identities.Clear();
        return identities;
    }

    public void Dispose() => _identities.ForEach(identity => identity.Dispose());

    // A block is ASCII, so this reads it in UTF-8, UTF-16 or a code page, even where files of each were joined.
    private static ReadOnlySpan<byte> CopyWithoutZeros(ReadOnlySpan<byte> content, Span<byte> text)
    {
        int length = 0;
        foreach (byte value in content)
        {
            if (value != 0)
            {
                text[length++] = value;
            }
        }

        return text[..length];
    }

    /// <summary>
    /// Where the next BEGIN or END line has that word, or -1. A damaged line is found too, by its start or by its end.
    /// </summary>
    private static int FindMarker(ReadOnlySpan<byte> text, int from)
    {
        bool followsWords = false;
        for (int at = from; at < text.Length; at++)
        {
            // A sentence may mention such a line, but not with its dashes.
            ReadOnlySpan<byte> rest = text[at..];
            bool isStart = (rest.StartsWith("BEGIN AESX"u8) || rest.StartsWith("END AESX"u8)) &&
                (!followsWords || text[at - 1] == '-');
            if (isStart || StartsInAnyCase(rest, "RECIPIENT-----"u8) || StartsInAnyCase(rest, "IDENTITY-----"u8))
            {
                return at;
            }

            followsWords = rest[0] is not ((byte)'\r' or (byte)'\n') && (followsWords || char.IsAsciiLetter((char)rest[0]));
        }

        return -1;
    }

    private static bool StartsInAnyCase(ReadOnlySpan<byte> text, ReadOnlySpan<byte> start) =>
        text.Length >= start.Length && Ascii.EqualsIgnoreCase(text[..start.Length], start);

    private void ReadBlocks(ReadOnlySpan<byte> text)
    {
        byte lineEnd = text.Contains((byte)'\n') ? (byte)'\n' : (byte)'\r';
        int at = 0;
        for (int counted = 0, line = 1; FindMarker(text, at) is >= 0 and int begin; counted = begin)
        {
            NoteForeignKey(text[..begin], at, lineEnd);
            line += text[counted..begin].Count(lineEnd);
            ReadOnlySpan<byte> rest = text[Math.Max(0, begin - Dashes)..];
            KeyBlock block =
                rest.StartsWith(KeyBlock.Recipient.BeginLine) ? KeyBlock.Recipient :
                rest.StartsWith(KeyBlock.Identity.BeginLine) ? KeyBlock.Identity :
                throw new FormatException(
                    text[begin..].StartsWith("BEGIN AESX ENCRYPTED FILE"u8) ? ForeignKeyPairs.EncryptedFile :
                    text[begin] == 'E' ? $"The block that ends at line {line} has a damaged BEGIN line, or none." :
                    $"Line {line} should begin or end a block, but its dashes or its words are damaged or unknown.");

            // Whoever comments a recipient out means to remove it.
            if (text[(text[..begin].LastIndexOf(lineEnd) + 1)..begin].Contains((byte)'#'))
            {
                throw block.Refuse(line, "is commented out: delete the whole block, or remove the #");
            }

            int body = text.Length - rest.Length + block.BeginLine.Length, end = FindMarker(text, body);
            if (end < body + Dashes || !text[(end - Dashes)..].StartsWith(block.EndLine))
            {
                throw block.Refuse(line, "is cut, or its END line is damaged");
            }

            Add(block, text[body..(end - Dashes)], line);
            at = end - Dashes + block.EndLine.Length;
        }

        NoteForeignKey(text, at, lineEnd);
        ReadOnlySpan<byte> lastLine = text[(text.LastIndexOf(lineEnd) + 1)..].TrimStart(" \t"u8);
        if (lastLine.Length > Dashes && KeyBlock.Recipient.BeginLine.AsSpan().StartsWith(lastLine))
        {
            throw new FormatException("It is cut inside the BEGIN line of a block.");
        }
    }

    /// <summary>Looks through the lines from the end of one block up to the end of the text.</summary>
    private void NoteForeignKey(ReadOnlySpan<byte> text, int from, byte lineEnd)
    {
        foreach (Range line in text[from..].Split(lineEnd))
        {
            if (_foreignKeyLine is null && ForeignKeyPairs.HoldsPublicKey(text[from..][line]))
            {
                _foreignKeyLine = 1 + text[..(from + line.Start.Value)].Count(lineEnd);
            }
        }
    }

    private void Add(KeyBlock block, ReadOnlySpan<byte> body, int line)
    {
        using SecretBytes key = block.Decode(body, line);
        if (block == KeyBlock.Recipient)
        {
            XWingPublicKey? publicKey = XWingPublicKey.TryImport(key.Span);
            _recipients.Add(new AesxRecipient(publicKey ?? throw block.Refuse(line, "is not a valid public key")));
        }
        else
        {
            // Thousands would fit in the file, and each takes time to expand.
            _identities.Add(_identities.Count < AesxHeader.MostRecipients
                ? new AesxIdentity(key.Span)
                : throw new FormatException($"It holds more than {AesxHeader.MostRecipients} identities."));
        }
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
}
