using AesX.Tool.Reporting;

namespace AesX.Tool.Tests.Support;

/// <summary>Checks a usage error without starting a process, for command lines that fail before any file is read.</summary>
internal static class Usage
{
    // The tool's options are static objects, to which building a command adds a parent.
    private static readonly Lock OneAtATime = new();

    /// <summary>The arguments are split at spaces. It returns the message.</summary>
    public static string AssertRefused(string arguments, string cause)
    {
        lock (OneAtATime)
        {
            ToolException refusal =
                Assert.Throws<ToolException>(() => Program.Run(arguments.Split(' ', StringSplitOptions.RemoveEmptyEntries)));
            Assert.Equal(ExitCode.Usage, refusal.Code);
            Assert.Contains(cause, refusal.Message);
            Assert.DoesNotMatch(@"[\r\n]", refusal.Message);
            return refusal.Message;
        }
    }
}
