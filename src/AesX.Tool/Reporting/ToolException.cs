namespace AesX.Tool.Reporting;

/// <summary>A failure whose message is complete, and ready for the user.</summary>
internal sealed class ToolException(ExitCode code, string message) : Exception(message)
{
    public ExitCode Code { get; } = code;

    /// <summary>Whether the other files of the run would fail in the same way.</summary>
    public bool EndsRun { get; init; }

    public static ToolException Usage(string message) => new(ExitCode.Usage, message);

    public static ToolException Io(string verb, string name, string cause) => new(ExitCode.Failure, $"Cannot {verb} {name}: {cause.TrimEnd('.')}.");

    /// <summary>.NET puts the system's own words in the inner exception.</summary>
    public static ToolException Io(string verb, string name, Exception cause) => Io(verb, name, (cause.InnerException ?? cause).Message);
}
