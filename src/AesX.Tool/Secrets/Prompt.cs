using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>Asks for a passphrase on the terminal, wherever the standard streams lead.</summary>
internal static class Prompt
{
    public static PassphraseFile Ask(bool twice, SecretFlags instead)
    {
        ProgressBar.Hide();
        using SilentTerminal terminal = SilentTerminal.TryOpen()
            ?? throw ToolException.Usage(
                "There is no terminal to ask for a passphrase on. " +
                $"Use {instead.KeyFile.Name}, {instead.PassphraseFile.Name} or {instead.PassphraseVariable.Name}.");
        PassphraseFile first = ReadLine(terminal, twice ? "New passphrase: " : "Passphrase: ");
        try
        {
            using PassphraseFile? second = twice ? ReadLine(terminal, "The same passphrase again: ") : null;
            return second is null || second.Passphrase.SequenceEqual(first.Passphrase) ? first : throw ToolException.Usage("The two passphrases differ.");
        }
        catch
        {
            first.Dispose();
            throw;
        }
    }

    private static PassphraseFile ReadLine(SilentTerminal terminal, string question)
    {
        byte[] line = GC.AllocateArray<byte>(SilentTerminal.BufferSize, pinned: true);
        try
        {
            using var typed = new MemoryStream(line, 0, terminal.Ask(question, line));
            return PassphraseFile.Read(typed);
        }
        catch (FormatException)
        {
            bool isEmpty = line is [0 or (byte)'\n' or (byte)'\r', ..] or [0xFF, 0xFE, (byte)'\r', 0, ..];
            throw ToolException.Usage(isEmpty ? "An empty passphrase is refused." : "The passphrase is not valid UTF-8. Set the terminal to that encoding.");
        }
        finally
        {
            CryptographicOperations.ZeroMemory(line);
        }
    }
}
