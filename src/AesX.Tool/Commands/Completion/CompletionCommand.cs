using System.CommandLine;
using AesX.Tool.IO;
using AesX.Tool.Options;

namespace AesX.Tool.Commands.Completion;

/// <summary><c>aesx completion</c>. A script holds all that it needs, so that pressing Tab does not start the tool.</summary>
internal static class CompletionCommand
{
    public static void AddSubcommands(Command completion, Func<Command> createWholeTree)
    {
        Add("bash", "For ~/.bashrc.", BashScript.Write);
        Add("zsh", "For ~/.zshrc after compinit, or a file called _aesx in $fpath.", ZshScript.Write);
        Add("fish", "For ~/.config/fish/completions/aesx.fish.", FishScript.Write);
        Add("powershell", "For $PROFILE.", PowerShellScript.Write);

        void Add(string shell, string description, Func<Place[], string> write)
        {
            var command = new Command(shell, description) { CommonOptions.Threads, CommonOptions.Quiet };
            command.SetAction(_ =>
                StandardStreams.Text.Write(write(Place.ListAll(createWholeTree())).ReplaceLineEndings("\n") + "\n"));
            completion.Add(command);
        }
    }
}
