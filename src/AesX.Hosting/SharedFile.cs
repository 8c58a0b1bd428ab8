namespace AesX.Hosting;

/// <summary>Reads and replaces a file that other processes read and replace too.</summary>
internal static class SharedFile
{
    /// <summary>Does not stand in the way of a writer, and has no buffer in which a key could stay.</summary>
    public static FileStream OpenRead(string path) =>
        new(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0);

    /// <summary>Reads the whole file, or only its start if it is longer than the limit.</summary>
    public static byte[] Read(string path, int limit)
    {
        using FileStream file = OpenRead(path);
        byte[] content = new byte[Math.Min(file.Length, limit)];
        return content[..file.ReadAtLeast(content, content.Length, throwOnEndOfStream: false)];
    }

    /// <summary>Throws if another writer has the lock. The system releases the lock if its process dies.</summary>
    public static IDisposable LockForWriting(string path) =>
        File.OpenHandle($"{path}.lock", FileMode.OpenOrCreate, FileAccess.Write, FileShare.None);

    /// <summary>Writes the file whole or not at all. A new file is private, and a replaced one keeps its mode.</summary>
    /// <param name="path">The file, which is not a symbolic link.</param>
    /// <param name="content">What the file will hold.</param>
    /// <param name="replaced">What the file must still hold, or null if it must not exist.</param>
    public static void Write(string path, byte[] content, byte[]? replaced)
    {
        string partial = $"{path}.{Guid.NewGuid():N}.partial";
        try
        {
            using var file = new FileStream(
                partial, FileMode.CreateNew, FileAccess.Write, FileShare.Read | FileShare.Delete);
            if (!OperatingSystem.IsWindows())
            {
                File.SetUnixFileMode(
                    file.SafeFileHandle,
                    replaced is null ? UnixFileMode.UserRead | UnixFileMode.UserWrite : File.GetUnixFileMode(path));
            }

            file.Write(content);
            file.Flush(flushToDisk: true);

            // Other programs, such as the tool, do not take the lock of LockForWriting.
            if (replaced is not null && !Read(path, replaced.Length + 1).SequenceEqual(replaced))
            {
                throw new IOException($"Another program has changed {path}, so nothing was written. Try again.");
            }

            File.Move(partial, path, overwrite: replaced is not null);

            // .NET cannot flush a folder. On a file system with a journal, this makes the rename durable too.
            file.Flush(flushToDisk: true);
        }
        finally
        {
            File.Delete(partial);
        }
    }
}
