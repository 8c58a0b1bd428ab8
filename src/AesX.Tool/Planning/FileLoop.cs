using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>What became of one input.</summary>
/// <param name="Output">A file that still has to be flushed and named, if there is one.</param>
/// <param name="IsSkipped">Whether nothing was done, for a reason that the user has been told.</param>
internal readonly record struct FileResult(PendingFile? Output = null, bool IsSkipped = false)
{
    public static FileResult Done => default;

    public static FileResult Skipped => new(IsSkipped: true);
}

/// <summary>Works through a run's files. One failure does not stop the others, and the highest code wins.</summary>
internal static class FileLoop
{
    /// <param name="files">The inputs.</param>
    /// <param name="done">The verb for the totals, or null for none.</param>
    /// <param name="work">Takes a file's path and the open file.</param>
    /// <param name="regularOnly">Whether to refuse a pipe or a device, without waiting for it to open.</param>
    /// <param name="finish">Runs at the end if nothing has failed.</param>
    public static ExitCode ForEach(
        this FileSelection files, string? done, Func<string, Input, FileResult> work, bool regularOnly = false,
        Action? finish = null)
    {
        int succeeded = 0, failed = 0;
        ExitCode worst = ExitCode.Done;
        void Fail(Exception exception, string? input = null)
        {
            failed++;
            worst = (ExitCode)Math.Max((int)worst, (int)Failures.Report(exception, input));
        }

        using var outputs = new CommitQueue(exception =>
        {
            succeeded--;
            Fail(exception);
        });
        files.Unreadable.ForEach(failure => Fail(failure));
        foreach ((string path, FileStatus? status, _) in files.Files)
        {
            long? length = status?.Length;

            // Finished outputs do not wait for a pipe or a long file.
            if (length is not < CommitQueue.MostBytes)
            {
                outputs.Commit();
            }

            try
            {
                FileResult result = regularOnly && length is null && FileStatus.TryOf(path) is not null
                    ? throw new IOException("It is not a regular file.")
                    : Run(path, work);
                succeeded += result.IsSkipped ? 0 : 1;
                if (result.Output is { } output)
                {
                    outputs.Add(output);
                }
            }
            catch (Exception exception)
            {
                Fail(exception, Input.NameOf(path));
                if (Failures.EndsRun(exception))
                {
                    outputs.Commit();
                    return worst;
                }
            }
        }

        outputs.Commit();
        if (failed == 0)
        {
            finish?.Invoke();
        }

        if (done is not null && (files.IsSeveral || files.UpToDate > 0))
        {
            Messages.Note($"{succeeded} {done}, {(files.UpToDate > 0 ? $"{files.UpToDate} up to date, " : "")}{failed} failed");
        }

        return worst;
    }

    // The input is closed before its output is named, because Windows cannot replace a file that is open.
    private static FileResult Run(string path, Func<string, Input, FileResult> work)
    {
        using Input input = Input.Open(path);
        FileResult result = work(path, input);
        if (input.HasChanged)
        {
            Messages.Warning($"{input.Name} changed while it was read, so old and new parts may be mixed.");
        }

        return result;
    }
}
