namespace CoDesign;

/// <summary>A mismatch or a tool's failure, described in one line.</summary>
internal sealed class CheckFailedException(string message) : Exception(message);
