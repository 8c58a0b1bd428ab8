using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.IO;

/// <summary>
/// Finishes outputs in groups. A group is flushed while the next is written; then its files are named, and then each
/// of its directories is flushed once. So no file has its name before its bytes are safe.
/// </summary>
/// <param name="fail">Is told of each output that could not be finished. The others are not held up by it.</param>
internal sealed class CommitQueue(Action<Exception> fail) : IDisposable
{
    /// <summary>A group of this size is finished at once, which bounds the disk space of files that await their names.</summary>
    public const long MostBytes = 16 << 20;

    private const int LargestGroup = 512;

    private readonly List<PendingFile> _written = [];
    private long _writtenBytes;
    private (PendingFile[] Files, DiskSteps Steps)? _flushing;

    /// <summary>Two groups are open at a time, and the runtime needs descriptors too.</summary>
    private static int GroupSize { get; } = (int)Math.Clamp((HostSystem.Current.MostOpenFiles - 128) / 4, 1, LargestGroup);

    /// <summary>Whether any file is waiting for its name.</summary>
    public bool HoldsFiles => _written.Count > 0 || _flushing?.Files.Length > 0;

    /// <summary>Takes the file over.</summary>
    public void Add(PendingFile file)
    {
        _written.Add(file);
        _writtenBytes += file.Length;
        if (_writtenBytes >= MostBytes)
        {
            Commit();
        }
        else if (_written.Count == GroupSize)
        {
            BeginFlushing();
        }
    }

    /// <summary>Finishes all that has been added.</summary>
    public void Commit()
    {
        BeginFlushing();
        NameFlushedFiles();
    }

    /// <summary>Drops what has not been committed.</summary>
    public void Dispose()
    {
        _flushing?.Steps.Finish();
        Array.ForEach([.. _flushing?.Files ?? [], .. _written], file => file.Dispose());
    }

    private void BeginFlushing()
    {
        NameFlushedFiles();
        PendingFile[] files = [.. _written];
        _written.Clear();
        _writtenBytes = 0;
        _flushing = (files, new DiskSteps(files.Length, index => files[index].Flush()));
    }

    private void NameFlushedFiles()
    {
        if (_flushing is not var (files, steps))
        {
            return;
        }

        Exception?[] failures = steps.Finish();
        HashSet<string> changed = [];
        for (int index = 0; index < files.Length; index++)
        {
            PendingFile file = files[index];
            Exception? failure = failures[index] ?? DiskSteps.Attempt(file.TakeName), leftover = DiskSteps.Attempt(file.Dispose);
            if ((failure ?? leftover) is { } first)
            {
                fail(first is ToolException ? first : ToolException.Io("write", file.Name, first));
            }

            changed.Add(file.Directory);
        }

        _flushing = null;

        // The user may delete the input next, so the new names must last too.
        NewFolders.MoveParentsTo(changed);
        string[] directories = [.. changed];
        new DiskSteps(directories.Length, index => HostSystem.Current.FlushFolder(directories[index])).Finish();
    }
}
