using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.Planning;

/// <summary>
/// A named input is written to a file beside it. Users of other tools type "aesx encrypt FILE > OUT" all the same, and
/// would be left with an empty OUT and exit code 0.
/// </summary>
internal static class StandardOutputCheck
{
    /// <summary>The shell empties the file just before the tool starts, but sudo may ask for a password in between.</summary>
    private const int FreshSeconds = 30;

    /// <summary>Call it for one named input whose output the command line does not name.</summary>
    /// <param name="output">The file that would be written.</param>
    public static void RefuseIfExpected(string output)
    {
        if (IsExpected())
        {
            throw ToolException.Usage(
                $"Standard output is redirected, but the result would go to {Messages.Quote(output)}. " +
                "Add -o - for standard output, or -o FILE for a file.");
        }
    }

    private static bool IsExpected()
    {
        FileStatus? output = TryStatusOf(StandardStreams.Output);
        if (output?.IsPipe == true)
        {
            return StandardStreams.IsErrorTerminal;
        }

        // A job's log is appended to, or takes the errors too.
        return output is { Kind: FileKind.Regular, Length: 0, Modified.SecondsAgo: > -FreshSeconds and < FreshSeconds } &&
            output != TryStatusOf(StandardStreams.Error) &&
            !HostSystem.Current.IsAppending(StandardStreams.Borrow(StandardStreams.Output));
    }

    // A service may be started with its standard streams closed.
    private static FileStatus? TryStatusOf(int descriptor) =>
        StandardStreams.Borrow(descriptor) is { IsInvalid: false } handle ? FileStatus.Of(handle) : null;
}
