using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

/// <summary>What encrypt, decrypt and verify take from their command lines alike.</summary>
internal sealed class FileRun : IDisposable
{
    private readonly string? _output;
    private readonly bool _force;

    public FileRun(ParseResult parsed, Argument<string[]> files, bool wantsEncrypted, Argon2Cost? cost = null)
    {
        Threads = parsed.GetThreads();
        _output = parsed.GetPath(CommonOptions.Output);
        _force = parsed.Has(CommonOptions.Force);
        Files = new FileSelection(parsed.GetValue(files) ?? [], parsed.Has(CommonOptions.Recursive), wantsEncrypted);
        if (Files.IsSeveral)
        {
            parsed.Forbid("(-o) names one output, but there are several inputs", CommonOptions.Output);
        }

        var options = new SecretOptions(parsed, Files.Inputs);
        Secret = new FileSecret(options, cost);
        SecretFile = options.File;
        Progress = new ProgressBar(Files.TotalLength);
    }

    public FileSelection Files { get; }

    public FileSecret Secret { get; }

    public FileStatus? SecretFile { get; }

    public ProgressBar Progress { get; }

    public int Threads { get; }

    /// <param name="input">The input's path.</param>
    /// <param name="content">What will be written.</param>
    /// <param name="rename">Gives the output's path from the input's, if the command line has none.</param>
    public Output OpenOutput(string input, Content content, Func<string, string> rename) => Output.Open(
        _output ?? (input == Input.Standard ? Output.Standard : Paths.IsDevice(input) ? throw NeedsOutput(input, "is a device or a pipe") : rename(input)),
        content, _force, Files.Inputs);

    public static ToolException NeedsOutput(string input, string reason) => ToolException.Usage($"{Input.NameOf(input)} {reason}, so name the output with -o.");

    public void Dispose()
    {
        Progress.Dispose();
        Secret.Dispose();
    }
}
