using System.Security.Cryptography;
using System.Text;
using AesX.Tool.IO;
using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Planning;

/// <summary>
/// An .aesx file does not show which public keys it is for, so --update and rekey note that in its folder. Each line of
/// the record holds a hash of one file's start, which is random, and the fingerprint of that file's recipients.
/// </summary>
/// <remarks>
/// A line speaks of one file's content and not of a name, so it stays true whatever happens to the folder. A file with
/// no line is simply not known. So a lost, cut or outdated record can cost work, but never gives a wrong answer.
/// </remarks>
internal sealed class RecipientRecord : IDisposable
{
    public const string FileName = ".aesx-recipients";

    private const int HashLength = 32, LineLength = (2 * HashLength) + 1;

    /// <summary>A record may hold this many lines for replaced files, beyond one for each present file.</summary>
    private const int SpareLines = 100;

    private readonly string _folder, _path;
    private readonly Dictionary<string, string> _fingerprints = new(StringComparer.Ordinal);
    private FileStream? _appender;

    public RecipientRecord(string folder)
    {
        (_folder, _path) = (folder, Path.Join(folder, FileName));
        Attempt("read", () =>
        {
            FileStatus? status = FileStatus.OfEntry(_path);
            Exists = status is not null;
            if (status is { Kind: not FileKind.Regular })
            {
                throw new IOException("It is a link or not a regular file");
            }

            foreach (string line in Exists ? File.ReadLines(Paths.Resolve(_path)) : [])
            {
                // A kill or a full disk can leave a part of a line.
                if (line.Length == LineLength && line[HashLength] == ' ')
                {
                    _fingerprints[line[..HashLength]] = line[(HashLength + 1)..];
                }
            }
        });
    }

    /// <summary>Whether the folder had a record before this run.</summary>
    public bool Exists { get; private set; }

    /// <summary>The fingerprint of the file's recipients, or null if the file is not known. Any thread may ask.</summary>
    /// <param name="start">The file's first bytes, as <see cref="EncryptedStart"/> has them.</param>
    public string? Find(ReadOnlySpan<byte> start) => _fingerprints.GetValueOrDefault(Hash(start));

    /// <summary>The same for a file that is open.</summary>
    public string? Find(SafeFileHandle file) => _fingerprints.GetValueOrDefault(HashStart(file));

    /// <summary>Call it before the file gets its name, so that a stopped run leaves no file that is not known.</summary>
    public void Add(SafeFileHandle file, string fingerprint) => Attempt("write", () =>
    {
        string hash = HashStart(file);
        _appender ??= OpenForAppending();
        _appender.Write(ToLine(hash, fingerprint));
        _fingerprints[hash] = fingerprint;
    });

    /// <summary>Drops the lines of files that have gone, once they are the greater part.</summary>
    /// <param name="files">How many files the run has in this folder.</param>
    public void Compact(int files)
    {
        if (_fingerprints.Count > (2 * files) + SpareLines)
        {
            Dispose();
            using Output output = Output.Open(_path, Content.CiphertextAsText, force: true, new HashSet<FileStatus>());
            CopyLinesOfFilesIn(_folder, output.Stream);
            output.Commit();
        }
    }

    public void Dispose() => _appender?.Dispose();

    private static byte[] ToLine(string hash, string fingerprint) => Encoding.ASCII.GetBytes($"{hash} {fingerprint}\n");

    private static string Hash(ReadOnlySpan<byte> start) =>
        Convert.ToHexStringLower(SHA256.HashData(start).AsSpan(..(HashLength / 2)));

    private static string HashStart(SafeFileHandle file)
    {
        Span<byte> start = stackalloc byte[EncryptedStart.Length];
        return Hash(start[..RandomAccess.Read(file, start, fileOffset: 0)]);
    }

    private FileStream OpenForAppending()
    {
        var file = new FileStream(Paths.Resolve(_path), FileMode.Append, FileAccess.Write, FileShare.ReadWrite, bufferSize: 0);

        // The first new line must not be joined to a line that was cut.
        file.Write(file.Length % (LineLength + 1) == 0 ? [] : "\n"u8);
        return file;
    }

    private void CopyLinesOfFilesIn(string folder, Stream destination)
    {
        var everyFile = new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint };
        foreach (string path in Directory.EnumerateFiles(Paths.Resolve(folder), $"*{FileSelection.Extension}", everyFile))
        {
            if (FileStatus.TryOf(path) is { Kind: FileKind.Regular } status && EncryptedStart.TryRead(path, status) is { } file &&
                Find(file.Bytes) is { } fingerprint)
            {
                destination.Write(ToLine(Hash(file.Bytes), fingerprint));
            }
        }
    }

    private void Attempt(string verb, Action step)
    {
        try
        {
            step();
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io(verb, Messages.Quote(_path), exception);
        }
    }
}
