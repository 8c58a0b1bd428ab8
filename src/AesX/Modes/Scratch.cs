namespace AesX.Modes;

internal static class Scratch
{
    /// <summary>
    /// How much a mode stages on the stack for a kernel that has no loop of its own. It is a multiple of
    /// every kernel's batch, and leaves most of the first-level cache to keys and data.
    /// </summary>
    public const int Size = 4096;
}
