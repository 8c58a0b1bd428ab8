using System.Text.RegularExpressions;
using AesX.Files;

namespace AesX.Fuzz;

/// <summary>The text form of a file.</summary>
internal sealed partial class ArmorTarget : Target
{
    private const string Label = "AESX ENCRYPTED FILE", Begin = $"-----BEGIN {Label}-----", End = $"-----END {Label}-----";

    public override IEnumerable<byte[]> Seeds =>
    [
        .. Enumerable.Range(0, 4).Select(length => Encoding.UTF8.GetBytes(Armor(94 + length))),
        .. SeedData.InEachEncoding($"Hello,\n{Armor(150)}Regards"),
        Encoding.UTF8.GetBytes(Armor(150).Replace("\n", "\n \u00A0")),

        // More lines than the reader takes in one step.
        Encoding.UTF8.GetBytes(Armor(6_300)),
    ];

    public override IEnumerable<string> Words =>
    [
        .. SeedData.TextWords, Begin, End, "-----", "=", "AA==", "> ", "\xC2\xA0", "\xA0", "\u0089AESX\r\n\x1A",

        // Whole groups and whole lines, which keep to the decoder's fast path.
        "    ", "AA==\n", $"\n{new string('A', 62)}==\n", $"\n{new string('A', 60)}    \n",
    ];

    public override bool Check(byte[] input)
    {
        bool isAccepted = CheckFile(input);

        // The same again, with the BEGIN line on either side of the limit of the search.
        int begin = input.IndexOf(Encoding.ASCII.GetBytes(Begin)), early = begin + Begin.Length - 1 + (input.Length % 8);
        if (begin >= 0 && early < AesxArmor.SearchLength)
        {
            CheckFile([.. Enumerable.Repeat((byte)'.', AesxArmor.SearchLength - early), .. input]);
        }

        return isAccepted;
    }

    private static string Armor(int length) => PemEncoding.WriteString(Label, SeedData.Bytes(length)) + "\n";

    private static bool IsUtf16(byte[] file) => file is [0xFF, 0xFE, ..] or [0xFE, 0xFF, ..];

    /// <summary>The file in UTF-8, with one character for each byte.</summary>
    private static string Narrow(byte[] file) =>
        Encoding.Latin1.GetString(IsUtf16(file) ? Encoding.UTF8.GetBytes(SeedData.ToText(file)[1..]) : file);

    private static bool HasBeginLine(byte[] file) => !file.StartsWith(AesxLayout.Magic) &&
        Narrow(file).IndexOf(Begin, StringComparison.Ordinal) is >= 0 and int at && at + Begin.Length <= AesxArmor.SearchLength;

    private static bool CheckFile(byte[] file)
    {
        // In UTF-16 the reader can see further than IsArmored, which gets only the first 64 KiB.
        bool isArmored = HasBeginLine(file);
        Reading reading = Reading.OfFileAndPipe(file, ReadAll, typeof(NotAesxFileException), typeof(DamagedFileException));
        Require(
            AesxArmor.IsArmored(file) == HasBeginLine(file[..Math.Min(file.Length, AesxArmor.SearchLength)]),
            "a BEGIN line near the start is recognised");
        Require(reading.Refusal is NotAesxFileException != isArmored, "the reader recognises the same texts");
        Require(reading.Is(isArmored ? Decode(Narrow(file)) : null), "it agrees with decoding the whole text at once");
        if (reading.Value is { } bytes)
        {
            using var text = new MemoryStream();
            AesxArmor.Write(text, (Stream destination) => destination.Write(bytes));
            Require(ReadAll(new MemoryStream(text.ToArray())).SequenceEqual(bytes), "what is written reads back");
        }

        return reading.IsAccepted;
    }

    private static byte[] ReadAll(Stream source)
    {
        using Stream reader = AesxArmor.OpenReader(source);
        using var output = new MemoryStream();

        // A pipe is also read from in small pieces.
        reader.CopyTo(output, bufferSize: source.CanSeek ? 8192 : 7);
        return output.ToArray();
    }

    private static byte[]? Decode(string text)
    {
        string[] aroundBegin = text.Split(Begin, 2), aroundEnd = aroundBegin[1].Split(End, 2);
        if (aroundEnd is not [string body, string trailer] || SecondFile().IsMatch(trailer) ||
            text.IndexOf(End, StringComparison.Ordinal) < aroundBegin[0].Length)
        {
            return null;
        }

        // Encoding it again shows any spelling but the canonical one.
        string digits = Filler().Replace(Encoding.UTF8.GetString(Encoding.Latin1.GetBytes(body)), "");
        byte[] bytes = new byte[digits.Length];
        bool isBase64 = Convert.TryFromBase64String(digits, bytes, out int length);
        return isBase64 && Convert.ToBase64String(bytes, 0, length) == digits ? bytes[..length] : null;
    }

    [GeneratedRegex(@"[\s\u200B\uFEFF\x1A]")]
    private static partial Regex Filler();

    // The label or the magic; then dashes or the magic that were appended in another encoding.
    [GeneratedRegex($@" {Label}-----|\x89AESX\r\n\x1A|(-\0){{4}}-|(\xE2\xB4\xAD){{2}}|(\xE2\xB4\x80){{4}}|" +
        @"\xE4\x86\x89\xE5\x8D\x85\xE0\xB5\x98\xE1\xA8\x8A")]
    private static partial Regex SecondFile();
}
