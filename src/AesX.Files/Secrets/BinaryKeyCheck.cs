namespace AesX.Files;

/// <summary>
/// Tells a key's raw bytes from text. Text in any usual encoding counts, also in one that AesX does not read, because a
/// password of the right length must never be used as a key.
/// </summary>
internal static class BinaryKeyCheck
{
    public static bool IsBinary(ReadOnlySpan<byte> file) =>
        !IsUnicodeText(file) && !IsCodePageText(file) &&
        !IsUnmarkedUtf16(file, upperByte: 0) && !IsUnmarkedUtf16(file, upperByte: 1);

    private static bool IsUnicodeText(ReadOnlySpan<byte> file)
    {
        using SecretText? text = SecretText.TryDecodeExactly(file);
        return text is not null &&
            !text.Span.ContainsAnyInRange('\0', '\b') && !text.Span.ContainsAnyInRange('\u000E', '\u001F');
    }

    // Such text is mostly ASCII, or has high bytes only where code pages keep their letters. About one random 16-byte key
    // in 1,000 passes for it, and one 32-byte key in 100,000.
    private static bool IsCodePageText(ReadOnlySpan<byte> file)
    {
        int highBytes = 0;
        foreach (byte value in file)
        {
            if (IsControl(value))
            {
                return false;
            }

            highBytes += value >> 7;
        }

        return 3 * highBytes <= file.Length - 8 ||
            !(file.ContainsAnyInRange((byte)0x80, (byte)0xBF) || IsOneByteRepeated(file));
    }

    // In text of one alphabet, the upper byte of each character is either zero or the same small value.
    private static bool IsUnmarkedUtf16(ReadOnlySpan<byte> file, int upperByte)
    {
        for (int at = 0, alphabet = 0; at + 1 < file.Length; at += 2)
        {
            (byte upper, byte lower) = (file[at + upperByte], file[at + 1 - upperByte]);
            alphabet = alphabet == 0 ? upper : alphabet;
            if (upper == 0 ? IsControl(lower) : upper != alphabet || upper >= ' ')
            {
                return false;
            }
        }

        return file.Length % 2 == 0 && !IsOneByteRepeated(file);
    }

    private static bool IsControl(byte value) => value is < (byte)'\t' or (> (byte)'\r' and < (byte)' ');

    // Keys for tests are often like this.
    private static bool IsOneByteRepeated(ReadOnlySpan<byte> file) => file.IsEmpty || !file.ContainsAnyExcept(file[0]);
}
