using AesX.Files;
using AesX.Gpu;

namespace AesX.Tool.Reporting;

/// <summary>Turns any exception into one line and an exit code.</summary>
internal static class Failures
{
    /// <param name="exception">What went wrong.</param>
    /// <param name="input">The name of the input that was being worked on, which the libraries do not know.</param>
    public static ExitCode Report(Exception exception, string? input = null)
    {
        (ExitCode code, string message) = exception switch
        {
            ToolException known => (known.Code, known.Message),
            WrongSecretException => (ExitCode.WrongSecret, About(input, exception.Message)),
            AesxFileException or InvalidDataException => (ExitCode.Damaged, About(input, exception.Message)),
            GpuException or PlatformNotSupportedException => (ExitCode.Failure, exception.Message),
            IOException or UnauthorizedAccessException or InsufficientMemoryException => (ExitCode.Failure, About(input, exception.Message)),
            _ => (ExitCode.Failure, About(input, $"{exception.GetBaseException().Message} ({exception.GetBaseException().GetType().Name})")),
        };
        Messages.Error(message);
        return code;
    }

    /// <summary>Whether the other files of the run would fail in the same way.</summary>
    public static bool EndsRun(Exception exception) => exception is ToolException { EndsRun: true } or PlatformNotSupportedException;

    private static string About(string? input, string message) => input is null ? message : $"{input}: {message}";
}
