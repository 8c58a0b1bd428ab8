using System.CommandLine;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands.Raw;

/// <summary>
/// Reads <c>--key</c>, <c>--iv</c> and <c>--salt</c>. Other programs pad or cut a value of the wrong length. This never
/// does, but tells how to get the same bytes. No message repeats the digits, which may be a key.
/// </summary>
internal static class RawHex
{
    /// <param name="parsed">The command line, which has the option.</param>
    /// <param name="option">What to read.</param>
    /// <param name="purpose">What decides the length, such as a cipher's name.</param>
    /// <param name="sizes">The lengths in bytes that it may have, in rising order.</param>
    /// <param name="advice">A further way out of a wrong length.</param>
    /// <returns>An array that the collector never moves.</returns>
    public static byte[] GetHex(
        this ParseResult parsed, Option<string> option, string purpose, int[] sizes, string advice = "")
    {
        string digits = parsed.GetValue(option)!;
        if (!digits.All(char.IsAsciiHexDigit))
        {
            throw ToolException.Usage(
                $"{option.Name} takes only hex digits, with no spaces or 0x. " +
                "If the other program took the value as text, 'printf %s TEXT | xxd -p -c 256' turns it into hex.");
        }

        if (digits.Length % 2 != 0 || !sizes.Contains(digits.Length / 2))
        {
            throw ToolException.Usage(
                $"{option.Name} for {purpose} takes {string.Join(" or ", sizes.Select(size => 2 * size))} hex digits, " +
                $"but this one has {digits.Length}.{GetRecipe(digits.Length, sizes)}{advice}");
        }

        byte[] bytes = GC.AllocateArray<byte>(digits.Length / 2, pinned: true);
        Convert.FromHexString(digits, bytes, out _, out _);
        return bytes;
    }

    // An empty value is most often a shell variable that was not set, and a key of zeros is no way out of that.
    private static string GetRecipe(int digits, int[] sizes) =>
        digits == 0 ? "" :
        Array.Find(sizes, size => 2 * size > digits) is > 0 and int next
            ? $" PHP and openssl pad a short value: to read their data, append {(2 * next) - digits} zeros."
            : $" PHP and openssl cut a long value: to read their data, give its first {2 * sizes[^1]} digits.";
}
