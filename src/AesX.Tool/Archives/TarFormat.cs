namespace AesX.Tool.Archives;

/// <summary>The sizes in a tar, and the limits that docs/archives.md states. Whatever can be written can be extracted.</summary>
internal static class TarFormat
{
    public const int BlockSize = 512;

    /// <summary>In bytes of UTF-8. Linux allows a path 4,095, so this leaves room for the folder to extract into.</summary>
    public const int LongestName = 3072;

    /// <summary>In bytes of UTF-8, as on Linux.</summary>
    public const int LongestLinkTarget = 4095;

    /// <summary>For all the extended headers of one entry together.</summary>
    public const int LargestHeader = 1 << 20;

    /// <summary>The number of zeros that fill the last block of an entry's data.</summary>
    public static int PaddingAfter(long length) => (int)(-length & (BlockSize - 1));
}
