using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>
/// A pipe is empty when the program that feeds it has failed, as "aesx decrypt" does under a mistyped passphrase. With
/// --force, an authentic file of nothing would then replace the only copy.
/// </summary>
internal static class EmptyInput
{
    /// <summary>Call it when the input has been read, and before the output is finished.</summary>
    /// <param name="input">What was read.</param>
    /// <param name="output">What it is about to replace.</param>
    /// <param name="secret">The run's secret, if that is one for .aesx files.</param>
    public static void Guard(Input input, Output output, AesxSecret? secret)
    {
        if (!input.WasEmptyPipe || output.Replaces is not { } path)
        {
            return;
        }

        using Input? old = TryOpen(path);
        bool isEncrypted = old is null ? FileSelection.IsEncryptedName(path) : EncryptedInput.Recognize(old);
        if (isEncrypted && old is not null && HoldsNothing(old))
        {
            return;
        }

        if (isEncrypted && (old is null || secret is null || !Opens(secret, old)))
        {
            throw ToolException.Io("write", output.Name,
                $"Nothing came from {input.Name}, and this secret does not open the file that is there, so that is kept. " +
                "To change a file's secret, use 'aesx rekey'");
        }

        Messages.Warning($"Nothing came from {input.Name}, so {output.Name} loses its content.");
    }

    // A file may be replaced without the right to read it.
    private static Input? TryOpen(string path)
    {
        try
        {
            return Input.Open(path);
        }
        catch (ToolException)
        {
            return null;
        }
    }

    private static bool HoldsNothing(Input file)
    {
        const int LongestEmptyFile = 128 * 1024;
        try
        {
            byte[] start = file.Peek(LongestEmptyFile);
            return AesxHeader.Parse(start).GetPlaintextLength(start.Length) == 0;
        }
        catch (Exception exception) when (exception is AesxFileException or ArgumentOutOfRangeException)
        {
            return false;
        }
    }

    private static bool Opens(AesxSecret secret, Input file)
    {
        try
        {
            AesxFile.OpenDecrypting(secret, file.Stream, leaveOpen: true).Dispose();
            return true;
        }
        catch (AesxFileException)
        {
            return false;
        }
    }
}
