using System.Runtime.InteropServices;
using System.Text;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>A passphrase that was read from the first line of a file. Disposing it clears it.</summary>
public sealed class PassphraseFile : IDisposable
{
    private readonly SecretText _line;
    private bool _disposed;

    private PassphraseFile(SecretText line, bool hasMoreLines) => (_line, HasMoreLines) = (line, hasMoreLines);

    /// <summary>The first line without its line end. Spaces are part of the passphrase.</summary>
    /// <exception cref="ObjectDisposedException">It has been cleared.</exception>
    public ReadOnlySpan<char> Passphrase
    {
        get
        {
            ObjectDisposedException.ThrowIf(_disposed, this);
            return _line.Span;
        }
    }

    /// <summary>
    /// Whether more text follows the first line. Do not encrypt with such a file: its first line may be a comment, and no
    /// secret. Of a pipe, only what arrived together with the first line is seen.
    /// </summary>
    public bool HasMoreLines { get; }

    /// <summary>Reads UTF-8, or UTF-16 with a byte order mark. A line ends at CR or LF.</summary>
    /// <param name="source">The file, which stays open. Reading stops as soon as a line end has arrived.</param>
    /// <exception cref="FormatException">The line is empty, is longer than 64 KiB, or is not valid text.</exception>
    public static PassphraseFile Read(Stream source)
    {
        Transfer.RequireReadable(source);
        using var buffer = new SecretBytes(SecretText.LongestFile);
        for (int length = 0; length < SecretText.LongestFile;)
        {
            int read = source.Read(buffer.Span[length..]);
            length += read;
            if (FindLineEnd(buffer.Span[..length]) is int end && (end >= 0 || read == 0))
            {
                return Parse(buffer.Span[..length], end >= 0 ? end : length);
            }
        }

        throw new FormatException("Its first line is longer than 64 KiB.");
    }

    /// <summary>Clears the passphrase.</summary>
    public void Dispose()
    {
        _disposed = true;
        _line.Dispose();
    }

    // The line is cut out before it is decoded, so that invalid bytes after it do not matter. The result is negative if
    // the line has no end yet.
    private static int FindLineEnd(ReadOnlySpan<byte> file)
    {
        byte[] lineEnds = TextRules.EncodingOf(file).GetBytes("\r\n");
        return lineEnds.Length == 2
            ? file.IndexOfAny(lineEnds)
            : sizeof(char) * MemoryMarshal.Cast<byte, char>(file).IndexOfAny(MemoryMarshal.Cast<byte, char>(lineEnds));
    }

    private static PassphraseFile Parse(ReadOnlySpan<byte> file, int lineLength)
    {
        // Invalid bytes are never replaced, because that would give different passphrases one key. A zero shows UTF-16
        // without its mark, UTF-32, or a binary key.
        SecretText? line = SecretText.TryDecodeExactly(file[..lineLength]);
        if (line is null || line.Span.IsEmpty || line.Span.Contains('\0'))
        {
            line?.Dispose();
            throw new FormatException(line is { Span.IsEmpty: true }
                ? "Its first line is empty, and an empty passphrase is refused."
                : "Its first line is neither valid UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.");
        }

        Encoding encoding = TextRules.EncodingOf(file);
        return new PassphraseFile(line, file[lineLength..].ContainsAnyExcept(encoding.GetBytes("\r\n\t \u001A")));
    }
}
