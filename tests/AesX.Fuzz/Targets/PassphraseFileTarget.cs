using AesX.Files;
using AesX.Tool.Commands.Raw;

namespace AesX.Fuzz;

/// <summary>Passphrase files, as text and as OpenSSL's bytes.</summary>
internal sealed class PassphraseFileTarget : Target
{
    private const string Passphrase = "walrus quartz: na\u00EFve \u0A0D\u65E5 \U0001F511 ";
    private const int LongestLine = 64 * 1024, LongestOpenSslLine = 1023;

    public override IEnumerable<byte[]> Seeds =>
        new[] { Passphrase, Passphrase + "\n", Passphrase + "\nmore\n" }.SelectMany(SeedData.InEachEncoding)
            .Append(Encoding.UTF8.GetBytes(new string('a', LongestOpenSslLine) + Passphrase));

    public override IEnumerable<string> Words => SeedData.TextWords;

    public override bool Check(byte[] input)
    {
        byte[]? line = FindFirstLine(input);
        Reading text = Read(input, source =>
        {
            using var file = PassphraseFile.Read(source);
            return ToUtf8(file);
        });
        Require(text.Is(line), "the passphrase is the first line, if that is valid text");

        Reading raw = Read(input, source =>
        {
            using var file = new RawPassphraseFile();
            return file.Load(source).Text is null ? file.OpenSslBytes.ToArray() : ToUtf8(file.Text!);
        });
        byte[] bytes = [.. input.TakeWhile(value => value is not ((byte)'\n' or 0)).Take(LongestOpenSslLine)];
        Require(line is null || raw.Is(line), "allowing bytes does not change the text");
        Require(line is not null || !raw.IsAccepted || raw.Is(bytes), "OpenSSL's passphrase ends at the first LF or zero");
        Require(!raw.Is([]), "an empty passphrase is refused");
        return text.IsAccepted;
    }

    private static byte[] ToUtf8(PassphraseFile file) => Encoding.UTF8.GetBytes(file.Passphrase.ToArray());

    private static Reading Read(byte[] input, Func<Stream, byte[]> read) =>
        Reading.OfFileAndPipe(input, read, typeof(FormatException)).Hiding(Passphrase);

    /// <summary>In UTF-8, or null if it must be refused.</summary>
    private static byte[]? FindFirstLine(byte[] file)
    {
        Encoding encoding = file is [0xFF, 0xFE, ..] ? Encoding.Unicode
            : file is [0xFE, 0xFF, ..] ? Encoding.BigEndianUnicode
            : Encoding.UTF8;
        int start = file.StartsWith(encoding.Preamble) ? encoding.Preamble.Length : 0;
        string line = encoding.GetString(file.AsSpan(start)).Split('\r', '\n')[0];

        // Text that is not valid comes back as other bytes.
        byte[] saved = encoding.GetBytes(line);
        int end = start + saved.Length;
        bool isValid = file.AsSpan(start).StartsWith(saved) && line.Length > 0 && !line.Contains('\0');
        return isValid && end < LongestLine ? Encoding.UTF8.GetBytes(line) : null;
    }
}
