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
        const int Inspected = 4096;
        MemoryStream ReadFrom(long offset)
        {
            byte[] bytes = new byte[Inspected];
            return new MemoryStream(bytes, 0, RandomAccess.Read(input.Handle, bytes, Math.Max(0, offset)));
        }

        using var start = new StreamReader(ReadFrom(0));
        if (!start.ReadToEnd().TrimStart().StartsWith("-----BEGIN AESX ENCRYPTED FILE-----", StringComparison.Ordinal))
        {
            return true;
        }

        using var end = new StreamReader(ReadFrom((input.Status.Length ?? 0) - Inspected), start.CurrentEncoding);
        return !end.ReadToEnd().TrimEnd().EndsWith("-----END AESX ENCRYPTED FILE-----", StringComparison.Ordinal);
    }
}
