using System.Security.Cryptography;
using System.Text;
using AesX.Files;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands.Raw;

/// <summary>
/// The passphrase file of <c>aesx raw</c>. A first line of text is read as in every other command. Any other file gives the
/// bytes that OpenSSL on Linux takes. Disposing it clears it.
/// </summary>
internal sealed class RawPassphraseFile : IDisposable
{
    /// <summary>OpenSSL reads the line into a buffer of 1,024 bytes, the last of which is a zero.</summary>
    private const int LongestOpenSslLine = 1023;

    private readonly byte[] _content = GC.AllocateArray<byte>(64 * 1024, pinned: true);
    private int _length;

    /// <summary>Null if the first line is not text.</summary>
    public PassphraseFile? Text { get; private set; }

    /// <summary>The bytes before the first LF or zero. A byte order mark or a CR is among them.</summary>
    public ReadOnlySpan<byte> OpenSslBytes =>
        Content[..Math.Min(Content.IndexOfAny((byte)'\n', (byte)0) is >= 0 and int end ? end : _length, LongestOpenSslLine)];

    private static ReadOnlySpan<byte> MarksAndBlanks => [0xEF, 0xBB, 0xBF, 0xFE, 0xFF, (byte)'\r', (byte)'\t', (byte)' '];

    private ReadOnlySpan<byte> Content => _content.AsSpan(0, _length);

    private bool IsUtf16 => Content is [0xFF, 0xFE, ..] or [0xFE, 0xFF, ..];

    /// <exception cref="FormatException">The first line is empty.</exception>
    public RawPassphraseFile Load(Stream source)
    {
        // A pipe may stay open after its line, so reading stops at LF. In UTF-16 that byte may be half of a letter.
        bool HasWholeLine() => !IsUtf16 && Content.Contains((byte)'\n');
        for (int read = 1; read > 0 && _length < _content.Length && !HasWholeLine(); _length += read)
        {
            read = source.Read(_content.AsSpan(_length));
        }

        try
        {
            Text = PassphraseFile.Read(new MemoryStream(_content, 0, _length));
        }
        catch (FormatException) when (OpenSslBytes.ContainsAnyExcept(MarksAndBlanks))
        {
            // The line is not text, but it has more than a byte order mark and blanks. So OpenSSL's rule applies.
        }

        return this;
    }

    /// <summary>Says why the file may not give the passphrase that is meant, or returns null.</summary>
    public string? FindDoubt(bool encrypts) => Text is null ? FindDoubtAboutBytes(encrypts) : FindDoubtAboutText(Text);

    public void Dispose()
    {
        Text?.Dispose();
        CryptographicOperations.ZeroMemory(_content);
    }

    private string? FindDoubtAboutText(PassphraseFile text) => OpenSslBytes switch
    {
        _ when IsUtf16 =>
            "The passphrase file is UTF-16. aesx takes its text, but OpenSSL takes only the bytes before the first zero. " +
            "To match OpenSSL, give a file of just those bytes.",
        _ when Encoding.UTF8.GetByteCount(text.Passphrase) > LongestOpenSslLine =>
            "The passphrase file's line is longer than 1,023 bytes. aesx takes all of it, but OpenSSL cuts it there. " +
            "To match OpenSSL, give a file made by 'head -c 1023'.",
        [0xEF, 0xBB, 0xBF, ..] =>
            "The passphrase file starts with a byte order mark. aesx drops the mark, but OpenSSL keeps it. " +
            "To match OpenSSL, put the whole line in --passphrase-env, as P=$(head -n 1 FILE) does.",
        _ when OpenSslBytes.Contains((byte)'\r') =>
            "The passphrase file's line ends in CRLF. aesx drops the CR, but OpenSSL on Linux keeps that CR. " +
            "To match OpenSSL on Linux, decrypt with the passphrase and a CR in --passphrase-env. Otherwise remove the CR.",
        _ => null,
    };

    private string? FindDoubtAboutBytes(bool encrypts)
    {
        int length = OpenSslBytes.Length;
        if (Content[length..].ContainsAnyExcept("\r\n\t \u001A"u8))
        {
            string cut = "The passphrase file is not a line of UTF-8, so as in OpenSSL only its first " +
                (length == 1 ? "byte counts." : $"{length} bytes count.");
            if (encrypts)
            {
                return $"{cut} That part may be easy to guess. Save it as UTF-8, on one line.";
            }

            Messages.Warning(cut);
        }

        return Content[(length - 1)..].StartsWith("\r\n"u8)
            ? "The passphrase file is not UTF-8, and its line ends in CRLF. aesx and OpenSSL on Linux keep that CR, " +
              "but OpenSSL on Windows drops it. To match OpenSSL on Windows, remove the CR."
            : null;
    }
}
