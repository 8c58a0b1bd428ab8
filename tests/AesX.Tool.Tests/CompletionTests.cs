using System.Text.RegularExpressions;

namespace AesX.Tool.Tests;

/// <summary>Each script in the shell that it is for.</summary>
public class CompletionTests : ToolTest
{
    /// <summary>What is typed before Tab, and the last word afterwards, without quotes or a folder's slash.</summary>
    private static readonly (string Typed, string Completed)[] Cases =
    [
        ("enc", "encrypt"),
        ("raw de", "decrypt"),
        ("ext", "extract"),
        ("extract a --li", "--list"),
        ("encrypt a --exc", "--exclude"),
        ("keyset prom", "promote"),
        ("completion po", "powershell"),
        ("--vers", "--version"),
        ("keyset create --det", "--deterministic"),
        ("raw encrypt --hel", "--help"),
        ("decrypt raw --off", "--offset"),
        ("encrypt -f --cipher aes-5", "aes-512"),
        ("encrypt --cipher=aes-1", "--cipher=aes-128"),
        ("raw decrypt --cipher rijndael-256-e", "rijndael-256-ecb"),
        ("raw decrypt --padding z", "zeros"),
        ("encrypt my", "my notes.txt"),
        ("encrypt -r --force ph", "photo album"),
        ("keyset list my", "my notes.txt"),
        ("keygen -o my", "my notes.txt"),
        ("decrypt -k my", "my notes.txt"),
        ("encrypt --recipient one --recipient my", "my notes.txt"),
        ("encrypt --output-dir sum", "summer trip"),
        ("encrypt --passphrase-env AESX_COMPL", "AESX_COMPLETED"),
        ("encrypt --threads my", "my"),
        ("devices my", "my"),
        ("encrypt -- --ciph", "--ciph"),
    ];

    public CompletionTests()
    {
        WriteText("my notes.txt", "");
        WriteText("photo album/one", "");
        WriteText("summer trip/one", "");
        WriteText("summary", "");
        Variables["AESX_COMPLETED"] = "yes";
        Variables["HOME"] = Directory.CreateDirectory(PathOf("../home")).FullName;
    }

    [Theory]
    [InlineData("bash", "--norc", "source ~/_aesx")]
    [InlineData("zsh", "-f", "autoload compinit; compinit -u -D; source ~/_aesx")]
    [InlineData("zsh", "-f", "fpath=(~ $fpath); autoload compinit; compinit -u -D")]
    public void TabCompletesOnATerminal(string shell, string options, string setUp)
    {
        Save(shell, "_aesx");
        using Child terminal = StartOnTerminal($"PS1='ready: ' exec {Prerequisite.Program(shell)} {options}");

        terminal.Expect("ready: ").Type(setUp + """; aesx() { printf '<%s>\n' "${@: -1}"; }""" + "\n");
        foreach ((string typed, _) in Cases)
        {
            terminal.Expect("\n").Expect("ready: ").Type($"aesx {typed}\t\n");
        }

        string screen = terminal.Type("exit\n").Wait().AssertDone().Text;
        AssertCompleted(Regex.Matches(screen, @"<([^<>%]*)>\r?\n").Select(match => match.Groups[1].Value));
    }

    [Fact]
    public void FishCompletes()
    {
        Save("fish", "aesx.fish");
        WriteCases();

        // fish also lists what merely contains the letters, but prefers what starts with them.
        WriteText("../home/test.fish", """
            function aesx; end
            source ~/aesx.fish
            for line in (cat ~/cases)
                set word (string split ' ' -- $line)[-1]
                set found (complete -C "aesx $line" | cut -f 1 | string match -- "$word*")
                test -n "$found"; and echo $found; or echo $word
            end
            """);

        AssertCompleted(Shell($"{Prerequisite.Program("fish")} --no-config ~/test.fish"));
    }

    [Fact]
    public void PowerShellCompletes()
    {
        Save("powershell", "aesx.ps1");
        WriteCases();
        WriteText("../home/test.ps1", """
            Get-Content ~/aesx.ps1 | Out-String | Invoke-Expression
            foreach ($line in Get-Content ~/cases) {
                $found = (TabExpansion2 "aesx $line" "aesx $line".Length).CompletionMatches.CompletionText
                if ($found) { "$found" -replace "^'\./(.*)'$", '$1' } else { $line.Split(' ')[-1] }
            }
            """);
        (Variables["POWERSHELL_TELEMETRY_OPTOUT"], Variables["POWERSHELL_UPDATECHECK"]) = ("1", "Off");

        AssertCompleted(Shell($"{Prerequisite.Program("pwsh")} -NoProfile -File ~/test.ps1"));
    }

    private static void AssertCompleted(Outcome outcome)
    {
        Assert.Equal("", outcome.AssertDone().Error);
        AssertCompleted(outcome.Text.TrimEnd().Split('\n'));
    }

    private static void AssertCompleted(IEnumerable<string> words) =>
        Assert.Equal(Cases.Select(each => each.Completed), words.Select(word => word.TrimEnd('/')));

    private void Save(string shell, string name) => Write($"../home/{name}", Aesx($"completion {shell}").AssertDone().Output);

    private void WriteCases() => WriteText("../home/cases", string.Concat(Cases.Select(each => each.Typed + "\n")));
}
