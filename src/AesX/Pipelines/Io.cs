using System.Diagnostics;

namespace AesX.Pipelines;

/// <summary>
/// Lets one async method serve blocking callers too. Unless <see cref="IsAsync"/> is set, every operation
/// blocks and returns a finished task, so the method never leaves its thread.
/// </summary>
[UsedByPackages]
internal readonly record struct Io(bool IsAsync, CancellationToken Cancellation)
{
    public static Io Blocking(CancellationToken cancellation = default) => new(IsAsync: false, cancellation);

    public static Io Async(CancellationToken cancellation) => new(IsAsync: true, cancellation);

    /// <summary>Ends a call that was given <see cref="Blocking"/>: returns its result or throws its exception.</summary>
    public static void Finish(ValueTask task)
    {
        Debug.Assert(task.IsCompleted, "A blocking call has awaited something.");
        task.GetAwaiter().GetResult();
    }

    /// <inheritdoc cref="Finish(ValueTask)"/>
    public static T Finish<T>(ValueTask<T> task)
    {
        Debug.Assert(task.IsCompleted, "A blocking call has awaited something.");
        return task.GetAwaiter().GetResult();
    }

    /// <summary>Returns less than the minimum only at the end of the stream.</summary>
    public async ValueTask<int> ReadAtLeastAsync(Stream source, Memory<byte> buffer, int minimum)
    {
        Debug.Assert(minimum <= buffer.Length);
        Cancellation.ThrowIfCancellationRequested();
        int filled = 0;
        for (int read = -1; filled < minimum && read != 0; filled += read)
        {
            read = IsAsync
                ? await source.ReadAsync(buffer[filled..], Cancellation).ConfigureAwait(false)
                : source.Read(buffer.Span[filled..]);

            // A cancelled source may return 0 instead of throwing. That must not be taken for the end of the data.
            Cancellation.ThrowIfCancellationRequested();
        }

        return filled;
    }

    /// <summary>Returns fewer bytes only at the end of the stream.</summary>
    public async ValueTask<byte[]> ReadUpToAsync(Stream source, int count)
    {
        byte[] bytes = new byte[count];
        Array.Resize(ref bytes, await ReadAtLeastAsync(source, bytes, count).ConfigureAwait(false));
        return bytes;
    }

    public ValueTask WriteAsync(Stream destination, ReadOnlyMemory<byte> bytes)
    {
        Cancellation.ThrowIfCancellationRequested();
        if (IsAsync)
        {
            return destination.WriteAsync(bytes, Cancellation);
        }

        destination.Write(bytes.Span);
        return default;
    }

    public Task CopyAsync(Stream source, Stream destination)
    {
        if (IsAsync)
        {
            return source.CopyToAsync(destination, Cancellation);
        }

        source.CopyTo(destination);
        return Task.CompletedTask;
    }

    public ValueTask FlushAsync(Stream destination)
    {
        if (IsAsync)
        {
            return new(destination.FlushAsync(Cancellation));
        }

        destination.Flush();
        return default;
    }

    public ValueTask DisposeAsync(Stream stream)
    {
        if (IsAsync)
        {
            return stream.DisposeAsync();
        }

        stream.Dispose();
        return default;
    }

    /// <summary>Cancellation ends the wait, but not the task.</summary>
    public ValueTask<T> WaitAsync<T>(Task<T> task)
    {
        if (IsAsync)
        {
            return new(task.WaitAsync(Cancellation));
        }

        try
        {
            // Blocking on the result of WaitAsync would need a free pool thread to complete it.
            task.Wait(Cancellation);
        }
        catch (AggregateException)
        {
            // The next line throws the cause without this wrapper.
        }

        return new(task.GetAwaiter().GetResult());
    }

    /// <summary>Keeps long work off an async caller's thread.</summary>
    public ValueTask<T> ComputeAsync<T>(Func<T> work) =>
        IsAsync ? new(Task.Run(work, Cancellation)) : new(work());
}
