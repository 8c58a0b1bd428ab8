namespace AesX.Testing;

public sealed record Outcome(int ExitCode, byte[] Output, string Error)
{
    public string Text => Encoding.UTF8.GetString(Output);

    public Outcome AssertDone()
    {
        Assert.True(ExitCode == 0, $"Exit code {ExitCode}: {Error}");
        return this;
    }

    /// <summary>Every failure is one line that names its cause.</summary>
    public Outcome AssertFails(int exitCode, string cause)
    {
        Assert.True(ExitCode == exitCode, $"Exit code {ExitCode}, not {exitCode}: {Error}");
        Assert.Matches(@"\Aaesx: [^\r\n]+\r?\n\z", Error);
        Assert.Contains(cause, Error);
        return this;
    }
}
