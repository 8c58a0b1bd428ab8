namespace AesX.Tool.Reporting;

/// <summary>A failure whose message is complete, and ready for the user.</summary>
internal sealed class ToolException(ExitCode code, string message) : Exception(message)
{
    public ExitCode Code { get; } = code;

    public static ToolException Usage(string message) => new(ExitCode.Usage, message);

    public static ToolException Io(string verb, string name, string cause) => new(ExitCode.Failure, $"Cannot {verb} {name}: {cause.TrimEnd('.')}.");
}
