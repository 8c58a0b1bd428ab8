using System.CommandLine;
using System.Formats.Tar;
using AesX.Files;
using AesX.Tool.Archives;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

internal static class ExtractCommand
{
    private static readonly Argument<string> Archive = new("ARCHIVE")
    {
        Description = "An encrypted tar archive, such as 'aesx encrypt FOLDER' writes. Use - for standard input.",
    };

    private static readonly Argument<string[]> Selected = new("PATH")
    {
        Description = "Extract only these files and folders. Write each path as --list shows it.",
        Arity = ArgumentArity.ZeroOrMore,
    };

    private static readonly NameOption Folder =
        new(
            "--output-dir", NameKind.Folder,
            "Extract into this folder. Existing files and folders are never replaced or merged. [default: .]")
        {
            IsWritten = true,
        };

    private static readonly Option<bool> List =
        CommonOptions.Flag("--list", "Print the paths in the archive, and extract nothing.");

    public static Command Create()
    {
        var command = new Command("extract", "Restore a folder from an encrypted archive.") { Archive, Selected, Folder, List };
        command.Add(SecretFlags.Identity);
        SecretFlags.Current.AddTo(command);
        command.AddOptions(SecretFlags.Context, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private static ExitCode Run(ParseResult parsed)
    {
        bool lists = parsed.Has(List);
        if (lists)
        {
            parsed.Forbid("and --list exclude each other", Folder);
        }

        string folder = Folder.Get(parsed) ?? ".";
        var selection = new PathSelection(parsed.GetValue(Selected) ?? []);
        var files = new FileSelection([parsed.GetRequiredValue(Archive)]);
        using var run = new FileRun(parsed, files, encrypts: false);
        return files.ForEach(done: null, (_, input) =>
        {
            run.Secret.RequireFit(run.ReadHeader(input), input);
            using DecryptingStream tar = AesxFile.OpenDecrypting(run.Secret.GetToOpen(input), input.Stream, leaveOpen: true);
            bool usesTerminal =
                input.IsTerminal || (lists && HandleStream.IsTerminal(StandardStreams.Borrow(StandardStreams.Output)));
            using var reader = new ArchiveReader(tar, run.Progress.Begin(input.Name, usesTerminal));
            if (lists)
            {
                Print(reader, selection);
            }
            else
            {
                Extract(reader, selection, folder, run.Secret.Kind);
            }

            return FileResult.Done;
        });
    }

    private static void Print(ArchiveReader reader, PathSelection selection)
    {
        while (reader.ReadEntry() is { } entry)
        {
            if (selection.Selects(entry.Name) && entry.Name.Length > 0)
            {
                StandardStreams.Text.WriteLine(Messages.Printable(entry.Name) + (entry.Type == TarEntryType.Directory ? "/" : ""));
            }
        }

        selection.RequireAllFound();
    }

    private static void Extract(ArchiveReader reader, PathSelection selection, string folder, AesxSecretKind secret)
    {
        // Anyone can write to a public key, and could so plant a program that runs as root, or as the user who extracts.
        bool keepsSetIds = Environment.IsPrivilegedProcess && secret != AesxSecretKind.Recipients;
        using var tree = new PendingTree(folder, isFromAnyone: secret == AesxSecretKind.Recipients);
        using var builder = new TreeBuilder(tree, keepsSetIds);
        builder.Extract(reader, selection);
        if (builder.LostSetIds > 0)
        {
            Messages.Warning(
                $"The set-user-ID and set-group-ID bits of {builder.LostSetIds} of the files were left off. " +
                "These bits are restored only when root extracts an archive that was encrypted with a key or a passphrase.");
        }
    }
}
