namespace AesX.Hosting;

/// <summary>Reads and replaces a file that other processes read and replace too.</summary>
internal static class SharedFile
{
    /// <summary>Lets other programs replace the file meanwhile. The stream has no buffer, which could keep a key.</summary>
    public static FileStream OpenRead(string path) =>
        new(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0);

    /// <summary>Reads the whole file, or only its start if it is longer than the limit.</summary>
    public static byte[] Read(string path, int limit)
    {
        using FileStream file = OpenRead(path);
        byte[] content = new byte[Math.Min(file.Length, limit)];
        return content[..file.ReadAtLeast(content, content.Length, throwOnEndOfStream: false)];
    }

    /// <summary>Returns a full path with every symbolic link in it resolved.</summary>
    /// <remarks>
    /// <see cref="File.ResolveLinkTarget"/> finds the wrong file if a link's target starts with ".." and the link's folder is
    /// itself a link, as a deployment's "current" folder often is. So the folder is resolved first.
    /// </remarks>
    public static string FollowLinks(string path, int linksLeft = 40)
    {
        if (Path.GetDirectoryName(path) is not { } folder)
        {
            return path;
        }

        folder = FollowLinks(folder, linksLeft);
        path = Path.Join(folder, Path.GetFileName(path));
        return new FileInfo(path).LinkTarget switch
        {
            null => path,
            _ when linksLeft == 0 => throw new IOException($"The symbolic links at {path} form a loop."),
            string target => FollowLinks(Path.GetFullPath(target, folder), linksLeft - 1),
        };
    }

    /// <summary>Throws if another writer has the lock. The system releases the lock if its process dies.</summary>
    public static IDisposable LockForWriting(string path) =>
        File.OpenHandle($"{path}.lock", FileMode.OpenOrCreate, FileAccess.Write, FileShare.None);

    /// <summary>Writes the file whole or not at all. A new file is private, and a replaced one keeps its mode.</summary>
    /// <param name="path">The file, which is not a symbolic link.</param>
    /// <param name="content">What the file will hold.</param>
    /// <param name="replaced">The content that the file must still have, or null if the file must not exist.</param>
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
