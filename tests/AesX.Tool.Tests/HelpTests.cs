namespace AesX.Tool.Tests;

public class HelpTests : ToolTest
{
    [Theory]
    [InlineData("", 80)]
    [InlineData("encrypt", 80)]
    [InlineData("encrypt", 45)]
    [InlineData("rekey", 80)]
    [InlineData("raw decrypt", 80)]
    [InlineData("raw decrypt", 1)]
    public void LinesBreakOnlyBetweenWords(string command, int columns)
    {
        string unbroken = GetHelp(command, 1000), help = GetHelp(command, columns);

        Assert.Equal(Words(unbroken), Words(help));
        Assert.All(
            help.Split(Environment.NewLine), line => Assert.True(line.Length <= columns || Words(line).Length == 1, line));
    }

    [Fact]
    public void ALongListOfValuesLeavesTheOtherRowsTheirRoom()
    {
        string help = GetHelp("raw decrypt", 80);

        Assert.Matches(@"\n  -f, --force {2,20}Replace an existing output\.\r?\n", help);
        Assert.Matches(@"\n  --digest <sha256\|sha512\|\S+>\r?\n {4,30}The hash function for --kdf\. \[default: sha256\]", help);
    }

    [Fact]
    public void TheWidthIsTheTerminals()
    {
        using Child terminal = StartOnTerminal("stty rows 24 columns 50; env -u COLUMNS aesx verify --help");

        Assert.EndsWith(GetHelp("verify", 50), terminal.Wait().AssertDone().Text.ReplaceLineEndings());
    }

    private static string[] Words(string text) => text.Split([' ', '\r', '\n', '\\'], StringSplitOptions.RemoveEmptyEntries);

    private string GetHelp(string command, int columns)
    {
        Variables["COLUMNS"] = $"{columns}";
        return Aesx($"{command} --help").AssertDone().Text;
    }
}
