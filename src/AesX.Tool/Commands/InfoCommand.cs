using System.Buffers;
using System.CommandLine;
using System.Text;
using System.Text.Json;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

internal static class InfoCommand
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files("The encrypted files. Use - for standard input.", required: true);

    private static readonly Option<bool> Json = CommonOptions.Flag("--json", "Print one line of JSON for each file.");

    public static Command Create()
    {
        var command = new Command("info", "Show the headers of encrypted files. This needs no secret, and verifies nothing.");
        command.Add(Files);
        command.AddOptions(Json, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(parsed => (int)new FileSelection(parsed.GetRequiredValue(Files)).ForEach(done: null, (path, input) =>
        {
            AesxHeader header = EncryptedInput.ReadHeader(input);
            long? length = GetPlaintextLength(header, input);
            StandardStreams.Text.Write(
                parsed.Has(Json) ? AsJson(path, header, length, input.IsArmored) : AsText(path, header, length, input.IsArmored));
            return FileResult.Done;
        }));
        return command;
    }

    private static long? GetPlaintextLength(AesxHeader header, Input input)
    {
        try
        {
            return input.Length is long length ? header.GetPlaintextLength(length) : null;
        }
        catch (ArgumentOutOfRangeException)
        {
            throw new InvalidDataException(
                $"It is cut or extended at offset {input.Length}: a complete .aesx file cannot have that length.");
        }
    }

    private static string NameOf(AesxCipher cipher) => EncryptCommand.Cipher.NameOf(cipher);

    private static string NameOf(AesxSecretKind kind) =>
        kind switch { AesxSecretKind.Key => "key", AesxSecretKind.Passphrase => "passphrase", _ => "recipients" };

    private static string DescribeSecret(AesxHeader header) => NameOf(header.SecretKind) + header switch
    {
        { Cost: { } cost } =>
            $" (Argon2id, {cost.MemoryKiB} KiB, {cost.Passes} passes, salt {Convert.ToHexStringLower(header.Salt)})",
        { RecipientCount: > 0 } => $" ({header.RecipientCount})",
        _ => "",
    };

    private static string AsText(string path, AesxHeader header, long? length, bool isArmored) => $"""
        {Messages.Printable(path)}
          Version:   {header.Version}{(isArmored ? ", armored" : "")}
          Cipher:    {NameOf(header.Cipher)}
          Secret:    {DescribeSecret(header)}
          Plaintext: {(length is null ? "of unknown length" : $"{length} bytes")}

        """;

    private static string AsJson(string path, AesxHeader header, long? length, bool isArmored)
    {
        var text = new ArrayBufferWriter<byte>();
        using (var json = new Utf8JsonWriter(text))
        {
            json.WriteStartObject();
            json.WriteString("file", path);
            json.WriteNumber("version", header.Version);
            json.WriteString("cipher", NameOf(header.Cipher));
            json.WriteString("secret", NameOf(header.SecretKind));
            if (header.RecipientCount > 0)
            {
                json.WriteNumber("recipients", header.RecipientCount);
            }

            if (isArmored)
            {
                json.WriteBoolean("armored", true);
            }

            if (header.Cost is { } cost)
            {
                json.WriteStartObject("argon2id");
                json.WriteNumber("memoryKiB", cost.MemoryKiB);
                json.WriteNumber("passes", cost.Passes);
                json.WriteString("salt", Convert.ToHexStringLower(header.Salt));
                json.WriteEndObject();
            }

            if (length is long bytes)
            {
                json.WriteNumber("plaintextLength", bytes);
            }

            json.WriteEndObject();
        }

        return Encoding.UTF8.GetString(text.WrittenSpan) + "\n";
    }
}
