namespace AesX.Tool.Reporting;

/// <summary>Scripts depend on these. With several files the highest wins.</summary>
internal enum ExitCode
{
    Done = 0,
    Failure = 1,
    Usage = 2,
    WrongSecret = 3,
    Damaged = 4,
    Interrupted = 130,
    ClosedPipe = 141,
}
