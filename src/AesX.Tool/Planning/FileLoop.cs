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
    /// <summary>How often a file that keeps changing is read, and the pause before each new try.</summary>
    private const int Tries = 3, PauseMilliseconds = 100;

    /// <param name="files">The inputs.</param>
    /// <param name="done">The verb for the totals, or null for none.</param>
    /// <param name="work">Takes a file's path and the open file.</param>
    /// <param name="regularOnly">Whether to refuse a pipe or a device, without waiting for it to open.</param>
    /// <param name="finish">Runs last, if nothing has failed.</param>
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
        foreach ((string path, FileStatus? status, _, _) in files.Files)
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
                    : RunWithRetries(files, path, work, outputs);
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
        if (done is not null && (files.IsSeveral || files.UpToDate > 0))
        {
            Messages.Note($"{succeeded} {done}, {(files.UpToDate > 0 ? $"{files.UpToDate} up to date, " : "")}{failed} failed");
        }

        if (failed == 0)
        {
            finish?.Invoke();
        }

        return worst;
    }

    private static FileResult RunWithRetries(
        FileSelection files, string path, Func<string, Input, FileResult> work, CommitQueue outputs)
    {
        for (int tries = 1; ; tries++)
        {
            // The input is closed before its output is named, because Windows cannot replace a file that is open.
            using Input input = Input.Open(path);
            files.RequireNoLinkFollowed(path, input.Status);
            bool MayRetry(Exception failure) => tries < Tries && path != Input.Standard &&
                input.Status.Kind == FileKind.Regular && !Output.HasWrittenDirectly && !Failures.EndsRun(failure);
            try
            {
                input.Status.WaitUntilWritesShow();
                return work(path, input);
            }
            catch (Exception failure) when (MayRetry(failure) && input.HasChanged)
            {
                Thread.Sleep(PauseMilliseconds);
            }
            catch (ToolException failure) when (MayRetry(failure) && failure.Code == ExitCode.Failure && outputs.HoldsFiles)
            {
                // The disk may be full. Naming the outputs that wait frees the room of the files that they replace.
                outputs.Commit();
            }
        }
    }
}
