using AesX.Files;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>What a regular .aesx file shows without its secret.</summary>
/// <param name="Bytes">Its first bytes, as they are on the disk.</param>
/// <param name="Header">Its header.</param>
/// <param name="IsArmored">Whether it is text.</param>
/// <param name="PlaintextLength">Null if no whole file has its length.</param>
internal sealed record EncryptedStart(byte[] Bytes, AesxHeader Header, bool IsArmored, long? PlaintextLength)
{
    /// <summary>The length of the shortest file's start. Even in armor it holds the file's random nonce.</summary>
    public const int Length = 128;

    /// <summary>Null if the file cannot be read or has no valid header. Any thread may call it.</summary>
    /// <param name="path">A regular file.</param>
    /// <param name="status">Its status.</param>
    public static EncryptedStart? TryRead(string path, FileStatus status)
    {
        try
        {
            // --update reads the start of every output, so a binary file takes as few system calls as possible.
            byte[] start = new byte[Length];
            using (SafeFileHandle file = HostSystem.Current.OpenToRead(path))
            {
                Array.Resize(ref start, Math.Max(0, HostSystem.Current.Read(file, start)));
            }

            return AesxHeader.Recognize(start) == KnownFormat.Aesx
                ? Describe(start, AesxHeader.Parse(start), isArmored: false, status.Length ?? 0)
                : ReadArmored(path, start);
        }
        catch (Exception exception) when (
            exception is IOException or UnauthorizedAccessException or ToolException or AesxFileException or InvalidDataException)
        {
            return null;
        }
    }

    // Only reading armor to its end shows how long the binary file in it is.
    private static EncryptedStart ReadArmored(string path, byte[] start)
    {
        using Input input = Input.Open(path);
        AesxHeader header = EncryptedInput.ReadHeader(input);
        Span<byte> buffer = stackalloc byte[16 * 1024];
        long length = 0;
        for (int read; (read = input.Stream.Read(buffer)) > 0;)
        {
            length += read;
        }

        return Describe(start, header, input.IsArmored, length);
    }

    private static EncryptedStart Describe(byte[] start, AesxHeader header, bool isArmored, long binaryLength)
    {
        try
        {
            return new(start, header, isArmored, header.GetPlaintextLength(binaryLength));
        }
        catch (ArgumentOutOfRangeException)
        {
            return new(start, header, isArmored, PlaintextLength: null);
        }
    }
}
