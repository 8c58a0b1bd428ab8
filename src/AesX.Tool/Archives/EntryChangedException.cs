namespace AesX.Tool.Archives;

/// <summary>An entry changed or vanished while it was archived. Unlike other failures, this may pass at another try.</summary>
/// <param name="path">The entry, as the user would spell it.</param>
internal sealed class EntryChangedException(string path) : Exception
{
    public const int Tries = 3;

    public string Path { get; } = path;
}
