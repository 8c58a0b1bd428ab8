using AesX.Files;
using AesX.Tool.Reporting;

namespace AesX.Tool.IO;

/// <summary>Looks at the start of an input that should be an .aesx file, binary or armored, and leaves it to be read.</summary>
internal static class EncryptedInput
{
    /// <summary>Whether it is an .aesx file. If that is armored, the input yields the binary file from here on.</summary>
    public static bool Recognize(Input input)
    {
        if (AesxHeader.Recognize(input.Peek(AesxHeader.Size)) == KnownFormat.Aesx)
        {
            return true;
        }

        if (!input.IsArmored && AesxArmor.IsArmored(input.Peek(AesxArmor.SearchLength)))
        {
            input.RemoveArmor();
        }

        return input.IsArmored;
    }

    /// <summary>A foreign file is refused with the way to open it.</summary>
    public static AesxHeader ReadHeader(Input input)
    {
        byte[] start = input.Peek(AesxHeader.Size);
        if (AesxHeader.Recognize(start) is KnownFormat.Unknown or KnownFormat.AesxArmored && Recognize(input))
        {
            start = input.Peek(AesxHeader.Size);
        }

        try
        {
            return AesxHeader.Parse(start);
        }
        catch (NotAesxFileException exception)
        {
            throw new InvalidDataException(exception.Message + Advice.ForFormat(AesxHeader.Recognize(start)));
        }
    }

    /// <summary>For a regular file: whether anything but white space stands before the BEGIN line or after the END line.</summary>
    public static bool HasTextAroundArmor(Input input)
    {
        // Without its zeros, UTF-16 reads as UTF-8 does. The high bytes are byte order marks and no-break spaces.
        ReadOnlySpan<byte> ReadFrom(long offset)
        {
            byte[] text = new byte[4096];
            int length = RandomAccess.Read(input.Handle, text, Math.Max(0, offset));
            ReadOnlySpan<byte> blanks = [0xEF, 0xBB, 0xBF, 0xFE, 0xFF, 0xC2, 0xA0, .. " \t\r\n\v\f"u8];
            byte[] narrowed = Array.FindAll(text[..length], value => value != 0);
            return narrowed.AsSpan().Trim(blanks).ToArray();
        }

        return !ReadFrom(0).StartsWith("-----BEGIN AESX ENCRYPTED FILE-----"u8) ||
            !ReadFrom((input.Status.Length ?? 0) - 4096).EndsWith("-----END AESX ENCRYPTED FILE-----"u8);
    }
}
