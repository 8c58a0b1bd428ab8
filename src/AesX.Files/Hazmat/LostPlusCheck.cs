namespace AesX.Files.Hazmat;

/// <summary>
/// Detects base64 whose + signs a URL or a web form has turned into spaces. Skipping those spaces would give wrong bytes
/// with no error. Other spaces are harmless: indentation, and lines of equal length that a shell has joined.
/// </summary>
internal sealed class LostPlusCheck
{
    public const string Message =
        "Its base64 has no + signs, and has spaces where they would be. " +
        "If a URL or a web form replaced the + signs, put them back. Otherwise remove the spaces.";

    /// <summary>Random base64 of this length lacks a + less than once in 10^28 times.</summary>
    private const int EnoughDigits = 4096;

    private long _digits, _spaces;

    // A word is a run of digits. Wrapping makes all words equally long, except that the last may be shorter.
    private long _wordLength, _firstWordLength;
    private bool _hasShortWord, _isUneven;
    private bool _lineHasDigits, _spaceFollowsDigits, _hasInnerSpace;

    // A + that has survived shows that none was replaced, and so does the URL alphabet.
    private bool _isIntact;

    /// <summary>Whether the text has spaces that cannot be judged yet. Nothing should be decoded meanwhile.</summary>
    public bool NeedsMoreText => !_isIntact && _spaces > 0 && _digits < EnoughDigits;

    /// <summary>Whether enough text has passed to be sure, even before its end.</summary>
    public bool HasLostPluses => !_isIntact && _digits >= EnoughDigits && _hasInnerSpace && _isUneven;

    /// <summary>The verdict at the end. Spaces at the ends of a line count only if they would fill the last group.</summary>
    public bool EndsWithLostPluses =>
        !_isIntact && (_hasInnerSpace ? _isUneven || _digits % 4 != 0 : _digits % 4 != 0 && (_digits + _spaces) % 4 == 0);

    /// <param name="text">The next part of the text, in UTF-8. It holds only digits and blanks.</param>
    public void Add(ReadOnlySpan<byte> text)
    {
        // It stops at the first verdict, so that the verdict does not depend on how the text was cut into reads.
        for (int at = 0; at < text.Length && !_isIntact && !HasLostPluses; at++)
        {
            char character = (char)text[at];
            if (character is <= ' ' or > '~')
            {
                _firstWordLength = _firstWordLength > 0 ? _firstWordLength : _wordLength;
                _hasShortWord |= _wordLength > 0 && _wordLength < _firstWordLength;
                _wordLength = 0;
                _spaces += character == ' ' ? 1 : 0;
                _lineHasDigits &= character is not ('\r' or '\n');
                _spaceFollowsDigits = _lineHasDigits && (_spaceFollowsDigits || character == ' ');
            }
            else
            {
                (_digits, _wordLength, _lineHasDigits) = (_digits + 1, _wordLength + 1, true);
                _isUneven |= _hasShortWord || (_firstWordLength > 0 && _wordLength > _firstWordLength);
                _hasInnerSpace |= _spaceFollowsDigits;
                _isIntact = character is '+' or '-' or '_';
            }
        }
    }
}
