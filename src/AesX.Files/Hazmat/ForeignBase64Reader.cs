using System.Buffers;
using System.Text;

namespace AesX.Files.Hazmat;

/// <summary>Reads base64 as other programs write it: in the standard or the URL alphabet, with or without padding.</summary>
/// <param name="source">The text, which stays open.</param>
/// <param name="warn">Called once if + signs have become spaces, before the digits that follow them are decoded.</param>
/// <param name="cancellation">Stops blocking reads.</param>
internal sealed class ForeignBase64Reader(Stream source, Action<string> warn, CancellationToken cancellation)
    : Base64Reader(source, leaveOpen: true, Alphabet, cancellation)
{
    private static readonly SearchValues<byte> Alphabet = SearchValues.Create([.. StandardAlphabet, .. "-_"u8]);

    private readonly LostPlusCheck _pluses = new();
    private bool _hasStandardDigit, _hasUrlDigit, _hasWarned;

    protected override int Parse(ReadOnlySpan<byte> text, bool isLast)
    {
        if (TakeDigits(text) is int used && used < text.Length)
        {
            throw Invalid(text[used] < ' ' || Rune.DecodeFromUtf8(text[used..], out _, out _) != OperationStatus.Done
                ? "It is not base64: it is binary, or text that is neither UTF-8 nor UTF-16 with a byte order mark."
                : $"It is not base64: line {Line} has {DescribeFirst(text[used..])}. " +
                  "Remove any quotes or labels, and undo any URL or JSON escapes.");
        }

        _hasStandardDigit |= text.ContainsAny("+/"u8);
        _hasUrlDigit |= text.ContainsAny("-_"u8);
        if (_hasStandardDigit && _hasUrlDigit)
        {
            throw Invalid("It is not base64: it mixes + or / with - or _. Remove any header lines.");
        }

        _pluses.Add(text);
        if (!_hasWarned && (isLast ? _pluses.EndsWithLostPluses : _pluses.HasLostPluses))
        {
            _hasWarned = true;
            warn(LostPlusCheck.Message);
        }

        if (isLast || !_pluses.NeedsMoreText)
        {
            Decode(isLast);
        }

        return text.Length;
    }

    private void Decode(bool isLast)
    {
        Digits.Replace((byte)'-', (byte)'+');
        Digits.Replace((byte)'_', (byte)'/');
        if (!TryDecodeGroups())
        {
            throw Invalid("It is not base64: it has lost or gained digits, or goes on after its padding.");
        }

        if (isLast && !Digits.IsEmpty)
        {
            // Missing padding is supplied here. Most cuts still show, because the spare bits of a true last digit are zero.
            bool isPartlyPadded = Digits.Contains((byte)'=');
            TakeDigits("===="u8[Digits.Length..]);
            if (isPartlyPadded || !TryDecodeGroups())
            {
                throw Invalid("Its base64 is cut: it ends inside a group of four characters.");
            }
        }
    }

    // The inner exception lets a caller tell bad text from bad ciphertext.
    private static InvalidDataException Invalid(string cause) => new(cause, new FormatException(cause));
}
