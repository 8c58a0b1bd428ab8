using System.Runtime.InteropServices;
using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>Reads a key or identity file, which may itself be an .aesx file under a passphrase.</summary>
internal static class ProtectedKeyFile
{
    /// <summary>More than the library takes of any such file, even after it has been encrypted and armored.</summary>
    private const int MostBytes = 2 << 20;

    /// <param name="input">The open file.</param>
    /// <param name="option">The option that named it.</param>
    /// <param name="read">Takes the content, which is cleared afterwards.</param>
    /// <param name="wasProtected">Whether the file was encrypted.</param>
    public static T Read<T>(Input input, string option, Func<Stream, T> read, out bool wasProtected)
    {
        byte[] content = GC.AllocateUninitializedArray<byte>(MostBytes, pinned: true);
        int length = MostBytes;
        try
        {
            length = input.Stream.ReadAtLeast(content, MostBytes, throwOnEndOfStream: false);
            wasProtected = IsEncrypted(content.AsSpan(0, length));
            if (wasProtected)
            {
                content = Open(content[..length], input.Name, option);
                length = content.Length;
            }

            using var stream = new MemoryStream(content, 0, length, writable: false);
            return read(stream);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(content.AsSpan(0, length));
        }
    }

    // IsArmored makes a copy of UTF-16 that cannot be cleared, so it is asked only about text that cannot be a plain key.
    private static bool IsEncrypted(ReadOnlySpan<byte> content) =>
        content is [0x89, (byte)'A', (byte)'E', (byte)'S', (byte)'X', ..] ||
        ((content.IndexOf("ENCRYPTED FILE"u8) >= 0 || content.IndexOf(MemoryMarshal.AsBytes("ENCRYPTED FILE".AsSpan())) >= 0) &&
            AesxArmor.IsArmored(content));

    private static byte[] Open(byte[] file, string name, string option)
    {
        try
        {
            file = AesxArmor.IsArmored(file) ? RemoveArmor(file) : file;
            var header = AesxHeader.Parse(file);
            return header.SecretKind == AesxSecretKind.Passphrase && file.Length < MostBytes
                ? AskAndDecrypt(file, header, name, option)
                : throw ToolException.Usage(
                    $"{option} {name}: It is an encrypted file, and not a key under a passphrase. Are two names swapped?");
        }
        catch (AesxFileException exception)
        {
            throw new ToolException(
                exception is WrongSecretException ? ExitCode.WrongSecret : ExitCode.Damaged,
                $"{option} {name}: {exception.Message}");
        }
    }

    private static byte[] RemoveArmor(byte[] text)
    {
        using var binary = new MemoryStream();
        using Stream reader = AesxArmor.OpenReader(new MemoryStream(text));
        reader.CopyTo(binary);
        return binary.ToArray();
    }

    private static byte[] AskAndDecrypt(byte[] file, AesxHeader header, string name, string option)
    {
        PassphraseFile? line = Prompt.AskToOpen(name, $"Use {option} <(aesx decrypt FILE -o - --passphrase-file ...).");
        for (int tries = 1; ; tries++)
        {
            using PassphraseFile typed = line;
            using AesxSecret secret = SecretOptions.Use(typed.Passphrase, passphrase => AesxSecret.FromPassphrase(passphrase));

            // After the last try, decrypting reports the wrong passphrase.
            if (tries == Prompt.Tries || secret.Matches(header) || (line = Prompt.AskAgain(name)) is null)
            {
                return AesxFile.Decrypt(secret, file);
            }
        }
    }
}
