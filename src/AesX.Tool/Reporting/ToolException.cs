using System.Runtime.InteropServices;

namespace AesX.Tool.Reporting;

/// <summary>A failure whose message is complete, and ready for the user.</summary>
internal sealed class ToolException(ExitCode code, string message) : Exception(message)
{
    /// <summary>The upper half of an HRESULT whose lower half is an error of Windows.</summary>
    private const int WindowsError = 0x8007;

    public ExitCode Code { get; } = code;

    /// <summary>Whether the other files of the run would fail in the same way.</summary>
    public bool EndsRun { get; init; }

    public static ToolException Usage(string message) => new(ExitCode.Usage, message);

    public static ToolException Io(string verb, string name, string cause) => new(ExitCode.Failure, $"Cannot {verb} {name}: {cause.TrimEnd('.')}.");

    public static ToolException Io(string verb, string name, Exception cause) => Io(verb, name, GetBareCause(cause));

    // .NET's messages name the path that it used, which may be that of a temporary file.
    private static string GetBareCause(Exception exception) => (exception.InnerException ?? exception) switch
    {
        FileNotFoundException or DirectoryNotFoundException => "No such file or directory",
        PathTooLongException => "File name too long",
        IOException { HResult: > 0 and int unixError } => Marshal.GetPInvokeErrorMessage(unixError),
        { HResult: int code } when OperatingSystem.IsWindows() && code >>> 16 == WindowsError =>
            Marshal.GetPInvokeErrorMessage(code & 0xFFFF),
        var other => other.Message,
    };
}
