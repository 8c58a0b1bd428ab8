using System.Formats.Tar;
using AesX.Tool.Archives;
using AesX.Tool.Reporting;
using static AesX.Fuzz.TarBlocks;

namespace AesX.Fuzz;

/// <summary>What <c>aesx extract</c> does with a plaintext, which anyone with a public key can choose.</summary>
internal sealed class ArchiveTarget : Target
{
    /// <summary>From the top of the tree that is being made, this is a folder of the target's own.</summary>
    private const string WayOut = "../outside";

    public override IEnumerable<byte[]> Seeds =>
    [
        [.. Entry('0', "a", "text"), .. End],
        [
            .. Entry('5', "./"), .. Entry('5', "./d/", mode: "500"), .. Entry('0', "./d/a", "1", mode: "4755"),
            .. Entry('1', "b", target: "./d/a"), .. End,
        ],
        [
            .. Entry('2', "l", target: WayOut), .. Entry('0', "m/file", "2"),
            .. Entry('1', "h", target: "m/file"), .. Entry('1', "k", target: "l"), .. End,
        ],
        [
            .. Extended("path=d/line\nbreak", "mtime=-1.25", "size=3", "SCHILY.xattr.user.a=\n"),
            .. Entry('0', "x", "abc", length: 0), .. End,
        ],
        [.. Entry('K', "k", "a\0"), .. Entry('L', "l", new string('n', 120) + '\0'), .. Entry('2', "n", target: "b"), .. End],
        [.. Entry('g', "g", Record("comment=1")), .. Extended("uid=0"), .. Entry('\0', "a", "3", prefix: "p/q"), .. End],
    ];

    public override IEnumerable<string> Words =>
    [
        "/", "..", "../", "./", "l/", WayOut, "\0", "\xFF", "77777777777", "\x80\0\0\0\x7F", "x", "L", "S", "1", "2", "5", "6",
        Record("path=l/file"), Record("linkpath=l/file"), Record("size=9223372036854775807"), Record("GNU.sparse.major=1"),
    ];

    public override bool Check(byte[] input)
    {
        // Nearly every change breaks a checksum, so the input is also tried with those repaired.
        byte[] repaired = [.. input];
        for (int at = 0; at + Size <= repaired.Length; at += Size)
        {
            if (repaired.AsSpan(at + 257).StartsWith("ustar"u8))
            {
                RepairChecksum(repaired.AsSpan(at, Size));
            }
        }

        _ = Reading.Of(input, () => Describe(ReadAll(new MemoryStream(input))), typeof(InvalidDataException));
        if (!Reading.OfFileAndPipe(repaired, tar => Describe(ReadAll(tar)), typeof(InvalidDataException)).IsAccepted)
        {
            return false;
        }

        List<(ArchiveEntry Entry, byte[] Data)> entries = ReadAll(new MemoryStream(repaired));
        Require(repaired.AsSpan().EndsWith(End), "a tar without its end is refused");
        Require(
            entries.TrueForAll(item =>
                IsPlain(item.Entry.Name) && (item.Entry.Type != TarEntryType.HardLink || IsPlain(item.Entry.Target))),
            "no name is absolute or has a part '..'");

        // Only such links go to the disk as could not lead a faulty extractor out of the scratch folder.
        return entries.Exists(item => item.Entry.Target != WayOut && !IsPlain(item.Entry.Target)) ||
            CheckExtraction(repaired, entries);
    }

    private static bool IsPlain(string path) =>
        !Path.IsPathRooted(path) && !path.Split('/', Path.DirectorySeparatorChar).Contains("..");

    private static byte[] Describe(List<(ArchiveEntry Entry, byte[] Data)> entries) =>
        Encoding.UTF8.GetBytes(string.Concat(
            entries.Select(item => $"{item.Entry.Name} {item.Entry.Type} {item.Entry.Target} {Convert.ToBase64String(item.Data)}")));

    private static List<(ArchiveEntry Entry, byte[] Data)> ReadAll(Stream tar)
    {
        using var reader = new ArchiveReader(tar);
        List<(ArchiveEntry, byte[])> entries = [];
        while (reader.ReadEntry() is { } entry)
        {
            using var data = new MemoryStream();
            reader.CopyData(data);
            entries.Add((entry, data.ToArray()));
        }

        return entries;
    }

    private static bool CheckExtraction(byte[] tar, List<(ArchiveEntry Entry, byte[] Data)> entries)
    {
        string scratch = Path.Join(Directory.Exists("/dev/shm") ? "/dev/shm" : Path.GetTempPath(), $"aesx-fuzz-{Guid.NewGuid()}");
        string outside = Directory.CreateDirectory(Path.Join(scratch, "outside")).FullName, tree = Path.Join(scratch, "tree");
        File.WriteAllText(Path.Join(outside, "file"), "kept");
        try
        {
            bool isDone = TryExtract(tar, tree);
            List<string> made = OpenUp(scratch);
            Require(
                made.Where(path => !isDone || !path.StartsWith(tree, StringComparison.Ordinal)).Order(StringComparer.Ordinal)
                    .SequenceEqual([outside, Path.Join(outside, "file")]) && File.ReadAllText(Path.Join(outside, "file")) == "kept",
                "nothing is written outside the tree, and a failure leaves nothing");
            Require(!isDone || entries.TrueForAll(item => IsOnDisk(item.Entry, item.Data, tree)),
                "every entry is as the archive has it");
            return isDone;
        }
        finally
        {
            OpenUp(scratch);
            Directory.Delete(scratch, recursive: true);
        }
    }

    private static bool TryExtract(byte[] tar, string folder)
    {
        try
        {
            using var reader = new ArchiveReader(new MemoryStream(tar));
            using var tree = new PendingTree(folder, isFromAnyone: true);
            using var builder = new TreeBuilder(tree, keepsSetIds: false);
            builder.Extract(reader, new PathSelection([]));
            return true;
        }
        catch (Exception exception) when (exception is InvalidDataException or ToolException)
        {
            return false;
        }
    }

    private static bool IsOnDisk(ArchiveEntry entry, byte[] data, string tree)
    {
        var file = new FileInfo(Path.Join(tree, entry.Name));
        var linked = new FileInfo(Path.Join(tree, entry.Target));
        return entry.Type switch
        {
            TarEntryType.Directory => file.LinkTarget is null && Directory.Exists(file.FullName),
            TarEntryType.SymbolicLink => file.LinkTarget?.Replace(Path.DirectorySeparatorChar, '/') == entry.Target,
            TarEntryType.HardLink => file.LinkTarget == linked.LinkTarget &&
                (file.LinkTarget is not null || File.ReadAllBytes(file.FullName).SequenceEqual(File.ReadAllBytes(linked.FullName))),
            _ => file.LinkTarget is null && File.ReadAllBytes(file.FullName).SequenceEqual(data),
        };
    }

    /// <summary>Lists all below a folder without following links, and gives the owner access to it.</summary>
    private static List<string> OpenUp(string folder)
    {
        List<string> paths = [];
        foreach (FileSystemInfo entry in new DirectoryInfo(folder).GetFileSystemInfos())
        {
            paths.Add(entry.FullName);
            if (entry.LinkTarget is null && !OperatingSystem.IsWindows())
            {
                Require(entry is DirectoryInfo || (entry.UnixFileMode & (UnixFileMode.SetUser | UnixFileMode.SetGroup)) == 0,
                    "no file is set-ID");
                entry.UnixFileMode = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;
            }

            paths.AddRange(entry is DirectoryInfo { LinkTarget: null } ? OpenUp(entry.FullName) : []);
        }

        return paths;
    }
}
