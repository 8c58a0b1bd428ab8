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
    public static void Guard(Input input, Output output)
    {
        if (input.WasEmptyPipe && output.Replaces is { } path && !IsEncryptedAndEmpty(path))
        {
            throw ToolException.Io("write", output.Name,
                $"Nothing came from {input.Name}, so the file that is there is kept. Has the program before the pipe failed? " +
                "If the input is meant to be empty, delete the file first");
        }
    }

    private static bool IsEncryptedAndEmpty(string path) =>
        FileStatus.TryOf(path) is { } status && EncryptedStart.TryRead(path, status)?.PlaintextLength == 0;
}
