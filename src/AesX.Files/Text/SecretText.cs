using System.Runtime.InteropServices;
using System.Text;
using AesX.Keys;

namespace AesX.Files;

/// <summary>The text of a file that may hold a secret, in memory that is cleared on dispose.</summary>
/// <remarks><see cref="StreamReader"/> is not used, because its buffers cannot be cleared.</remarks>
internal sealed class SecretText : IDisposable
{
    /// <summary>More than any key or passphrase file needs, so that naming a wrong file cannot fill the memory.</summary>
    public const int LongestFile = 64 * 1024;

    private readonly SecretBytes _characters;

    private SecretText(ReadOnlySpan<byte> file, Encoding encoding)
    {
        file = file.StartsWith(encoding.Preamble) ? file[encoding.Preamble.Length..] : file;
        _characters = new SecretBytes(encoding.GetCharCount(file) * sizeof(char));
        encoding.GetChars(file, Span);
    }

    public Span<char> Span => MemoryMarshal.Cast<byte, char>(_characters.Span);

    /// <summary>Invalid bytes become U+FFFD, so a comment that was saved in a code page does no harm.</summary>
    public static SecretText Decode(ReadOnlySpan<byte> file) => new(file, TextRules.EncodingOf(file));

    /// <summary>Returns null if the file has invalid bytes.</summary>
    public static SecretText? TryDecodeExactly(ReadOnlySpan<byte> file)
    {
        try
        {
            return new(file, Encoding.GetEncoding(
                TextRules.EncodingOf(file).CodePage, EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback));
        }
        catch (DecoderFallbackException)
        {
            return null;
        }
    }

    public void Dispose() => _characters.Dispose();
}
