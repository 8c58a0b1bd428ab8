using AesX.Tool.Systems;

namespace AesX.Tool.IO;

/// <summary>
/// Makes folders for outputs. The <see cref="CommitQueue"/> flushes their parents along with its next group, since
/// a flush for each folder would take longer than writing a tree of small files.
/// </summary>
internal static class NewFolders
{
    private static List<string>? s_unflushedParents;

    /// <summary>Makes only the last folder of the path. A missing parent is most often a disk that is not mounted.</summary>
    /// <exception cref="IOException">The message is the bare cause.</exception>
    public static void Create(string path, bool ownerOnly)
    {
        switch (FileStatus.Of(path)?.Kind)
        {
            case null:
                string folder = Paths.Resolve(Path.TrimEndingDirectorySeparator(path));
                string parent = Path.GetDirectoryName(folder) ?? folder;
                CreateOne(Directory.Exists(parent) ? folder : throw new DirectoryNotFoundException(), ownerOnly);
                (s_unflushedParents ??= []).Add(parent);
                break;
            case not FileKind.Directory:
                throw new IOException("Not a directory");
        }
    }

    public static void MoveParentsTo(HashSet<string> toFlush)
    {
        if (s_unflushedParents is not null)
        {
            toFlush.UnionWith(s_unflushedParents);
            s_unflushedParents = null;
        }
    }

    private static void CreateOne(string path, bool ownerOnly)
    {
        if (ownerOnly)
        {
            HostSystem.Current.CreatePrivateFolder(path);
        }
        else
        {
            Directory.CreateDirectory(path);
        }
    }
}
