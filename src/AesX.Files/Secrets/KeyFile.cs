using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>Reads and writes files that hold one key.</summary>
public static class KeyFile
{
    /// <summary>Writes a new random key as hex digits and a newline.</summary>
    /// <param name="destination">The file, which stays open. Let only its owner read it.</param>
    /// <param name="sizeInBytes">16, 24, 32, 64 or 128. .aesx files need 32.</param>
    /// <exception cref="ArgumentException">The size is another, or the stream cannot be written.</exception>
    public static void Generate(Stream destination, int sizeInBytes = 32)
    {
        Transfer.RequireWritable(destination);
        if (sizeInBytes is not (16 or 24 or 32 or 64 or 128))
        {
            throw new ArgumentOutOfRangeException(
                nameof(sizeInBytes), sizeInBytes, "A key has 16, 24, 32, 64 or 128 bytes.");
        }

        using SecretBytes key = new(sizeInBytes), line = new((2 * sizeInBytes) + 1);
        SystemRandom.Fill(key.Span);
        Convert.TryToHexStringLower(key.Span, line.Span, out int digits);
        line.Span[digits] = (byte)'\n';
        destination.Write(line.Span);
        destination.Flush();
    }

    /// <summary>
    /// Reads a key in hex, in padded base64 of either alphabet, or as a JSON Web Key of type <c>oct</c>. Hex may have
    /// <c>0x</c>, or a colon or dash between bytes. The text is UTF-8, or UTF-16 with a byte order mark, and may have
    /// spaces, line ends and <c>#</c> comments. Raw bytes count only if they do not read as text, so that a password is
    /// never taken for a key.
    /// </summary>
    /// <param name="source">The file, which stays open.</param>
    /// <param name="allowedSizesInBytes">The lengths that the key may have. With none, it is the 32 of .aesx files.</param>
    /// <returns>The key, in an array that the collector never moves. Clear it after use.</returns>
    /// <exception cref="FormatException">
    /// The file holds no key of an allowed length. The message never quotes the file.
    /// </exception>
    public static byte[] Read(Stream source, params ReadOnlySpan<int> allowedSizesInBytes)
    {
        Transfer.RequireReadable(source);
        ReadOnlySpan<int> sizes = allowedSizesInBytes.IsEmpty ? [AesxSecret.KeySize] : allowedSizesInBytes;
        using var buffer = new SecretBytes(SecretText.LongestFile + 1);
        ReadOnlySpan<byte> file =
            buffer.Span[..source.ReadAtLeast(buffer.Span, buffer.Span.Length, throwOnEndOfStream: false)];
        if (file.Length > SecretText.LongestFile)
        {
            throw new FormatException("It is longer than 64 KiB, so it is not a key file.");
        }

        if (BinaryKeyCheck.IsBinary(file))
        {
            return CopyIfAllowed(file, "binary", sizes);
        }

        using var text = SecretText.Decode(file);
        using var key = new SecretBytes(text.Span.Length);
        (int length, string form) = KeyText.Decode(text.Span, key.Span) ?? throw new FormatException(
            "It holds no key in hex, in padded base64 or as a JSON Web Key. " + (Hints.Describe(file) ??
                "Keep only the key, with no name, quotes or brackets. A password is not a key: give it as a passphrase. " +
                "If another program used the text's own bytes as its key, write those bytes in hex."));
        return CopyIfAllowed(key.Span[..length], form, sizes);
    }

    private static byte[] CopyIfAllowed(ReadOnlySpan<byte> key, string form, ReadOnlySpan<int> sizes)
    {
        if (!sizes.Contains(key.Length))
        {
            throw new FormatException(
                $"It holds {key.Length} bytes in {form}, but the key must have {string.Join(" or ", sizes.ToArray())}.");
        }

        byte[] pinned = GC.AllocateArray<byte>(key.Length, pinned: true);
        key.CopyTo(pinned);
        return pinned;
    }
}
