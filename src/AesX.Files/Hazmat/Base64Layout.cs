namespace AesX.Files.Hazmat;

/// <summary>
/// Follows the lines and spaces of base64. A URL or a web form turns each + into a space, and skipping those spaces
/// gives fewer, wrong bytes with no error. Other spaces are harmless: indentation, or lines that a shell has joined.
/// </summary>
internal sealed class Base64Layout
{
    public const string LostPluses =
        "Its base64 has no + signs, and has spaces where they would be. " +
        "If a URL or a web form made spaces of them, put them back. If not, remove the spaces.";

    /// <summary>Random base64 of this length lacks a + less than once in 10^28 times.</summary>
    private const int EnoughDigits = 4096;

    private long _digits, _spaces;

    // A word is a run of digits. Wrapping makes all words equally long, except that the last may be shorter.
    private long _wordLength, _firstWordLength;
    private bool _hasShortWord, _isUneven;
    private bool _lineHasDigits, _spaceFollowsDigits, _hasInnerSpace;

    // A + that has survived shows that none was replaced, and so does the URL alphabet.
    private bool _isIntact;

    public long Line { get; private set; } = 1;

    /// <summary>Whether the spaces so far need more text to be judged. Nothing is decoded meanwhile.</summary>
    public bool IsUndecided => !_isIntact && _spaces > 0 && _digits < EnoughDigits;

    /// <summary>Whether enough text has passed to be sure, even before its end.</summary>
    public bool HasLostPluses => !_isIntact && _digits >= EnoughDigits && _hasInnerSpace && _isUneven;

    /// <summary>
    /// The verdict if the text ends here. Spaces at the ends of a line count only if they would fill the last group.
    /// </summary>
    public bool EndsWithLostPluses =>
        !_isIntact && (_hasInnerSpace ? _isUneven || _digits % 4 != 0 : _digits % 4 != 0 && (_digits + _spaces) % 4 == 0);

    public void AddDigits(ReadOnlySpan<char> digits)
    {
        if (_isIntact)
        {
            return;
        }

        // Counting stops at the +, so that the verdict does not depend on how the text was cut into reads.
        int plus = digits.IndexOfAny('+', '-', '_'), count = plus < 0 ? digits.Length : plus;
        _digits += count;
        _wordLength += count;
        _isUneven |= _hasShortWord || (_firstWordLength > 0 && _wordLength > _firstWordLength);
        _hasInnerSpace |= _spaceFollowsDigits;
        _lineHasDigits = true;
        _isIntact = plus >= 0 && !HasLostPluses;
    }

    public void AddFiller(char character)
    {
        _firstWordLength = _firstWordLength > 0 ? _firstWordLength : _wordLength;
        _hasShortWord |= _wordLength > 0 && _wordLength < _firstWordLength;
        _wordLength = 0;
        if (character == ' ')
        {
            _spaces++;
            _spaceFollowsDigits = _lineHasDigits;
        }
        else if (character is '\r' or '\n')
        {
            Line += character == '\n' ? 1 : 0;
            _lineHasDigits = _spaceFollowsDigits = false;
        }
    }
}
