// Workers sit in a ring. Each reads a batch in its turn, transforms it, and writes it in its turn, so
// reading, transforming and writing overlap while a batch stays in one core's cache.
//
// A failure waits for its batch's turn to write. So the earliest one is reported, everything before it
// is written and nothing after it, however many workers there are.

using System.Runtime.ExceptionServices;
using System.Security.Cryptography;

namespace AesX.Pipelines;

/// <summary>Runs a transform from one stream to another, in constant memory.</summary>
internal sealed class BatchPipeline : IDisposable
{
    /// <summary>Long enough to hide a system call, and with tags or padding still within a pooled 256 KiB.</summary>
    private const int TargetBatchSize = 252 * 1024;

    /// <summary>Bounds memory. Streams are read and written by one thread at a time, so more would only wait.</summary>
    private const int MaxWorkers = 32;

    private readonly BatchTransform _transform;
    private readonly Transfer _transfer;
    private readonly int _batchSize;
    private readonly SemaphoreSlim[] _readTurns;
    private readonly SemaphoreSlim[] _writeTurns;
    private readonly CancellationTokenSource _stopReading;
    private readonly List<Task> _helpers = [];

    // What one reader leaves for the next: a batch's history, and the start of its input.
    private readonly byte[] _carry;
    private int _carryLength = Batch.HistorySize;
    private long _position;
    private long _written;
    private bool _readingHasEnded;
    private ExceptionDispatchInfo? _failure;

    private BatchPipeline(BatchTransform transform, Transfer transfer)
    {
        _transform = transform;
        _transfer = transfer;
        _batchSize = transform.FixedBatchSize ?? (Math.Max(1, TargetBatchSize / transform.UnitSize) * transform.UnitSize) + transform.Lookahead;
        _carry = new byte[Batch.HistorySize + transform.UnitSize + transform.Lookahead];
        _stopReading = CancellationTokenSource.CreateLinkedTokenSource(transfer.Io.Cancellation);
        int workers = CountWorkers(transfer.Threads);
        _readTurns = new SemaphoreSlim[workers];
        _writeTurns = new SemaphoreSlim[workers];
        for (int worker = 0; worker < workers; worker++)
        {
            _readTurns[worker] = new SemaphoreSlim(worker == 0 ? 1 : 0);
            _writeTurns[worker] = new SemaphoreSlim(worker == 0 ? 1 : 0);
        }
    }

    public static int CountWorkers(int threads) => Math.Min(threads == 0 ? Environment.ProcessorCount : threads, MaxWorkers);

    /// <summary>Ends only when no worker uses either stream any more.</summary>
    public static async ValueTask RunAsync(BatchTransform transform, Transfer transfer)
    {
        using var pipeline = new BatchPipeline(transform, transfer);
        await pipeline.WorkAsync(0, pipeline.NewBatch()).ConfigureAwait(false);
        foreach (Task helper in pipeline._helpers)
        {
            await pipeline.JoinAsync(helper).ConfigureAwait(false);
        }

        if (pipeline._failure?.SourceException is OperationCanceledException)
        {
            // The caller expects its own token, not the linked one.
            transfer.Io.Cancellation.ThrowIfCancellationRequested();
        }

        pipeline._failure?.Throw();
        await transfer.Io.FlushAsync(transfer.Destination).ConfigureAwait(false);
    }

    public void Dispose()
    {
        CryptographicOperations.ZeroMemory(_carry);
        _stopReading.Dispose();
    }

    private Batch NewBatch() => new(_transform, _batchSize, _transform.GetMaxOutputLength(_batchSize));

    // Its starter allocates the batch, because a worker that failed before its first turn would stall the ring.
    private async ValueTask WorkAsync(int worker, Batch ownBatch)
    {
        using Batch batch = ownBatch;
        for (bool isLast = false; !isLast;)
        {
            await TakeTurnAsync(_readTurns[worker]).ConfigureAwait(false);
            if (_readingHasEnded || Volatile.Read(ref _failure) is not null)
            {
                _readTurns[After(worker)].Release();
                return;
            }

            Exception? failure = await ReadAsync(batch).ConfigureAwait(false);
            failure ??= _transform.IsSerial ? Transform(batch) : null;
            isLast = _readingHasEnded = failure is not null || batch.IsLast;
            int next = After(worker);
            _readTurns[next].Release();

            failure ??= _transform.IsSerial ? null : Transform(batch);

            await TakeTurnAsync(_writeTurns[worker]).ConfigureAwait(false);
            if (_failure is null && (await WriteAsync(batch).ConfigureAwait(false) ?? failure) is { } first)
            {
                Volatile.Write(ref _failure, ExceptionDispatchInfo.Capture(first));
                _ = _stopReading.CancelAsync();
            }

            _writeTurns[next].Release();
        }
    }

    // Until a stream has proved long, the first worker is alone in the ring.
    private int After(int worker) => _helpers.Count == 0 ? 0 : (worker + 1) % _readTurns.Length;

    // A blocking wait allocates nothing, which keeps memory flat however long the stream is.
    private ValueTask TakeTurnAsync(SemaphoreSlim turn) => _transfer.Io.IsAsync ? new(turn.WaitAsync()) : Block(turn, static turn => turn.Wait());

    private ValueTask JoinAsync(Task helper) => _transfer.Io.IsAsync ? new(helper) : Block(helper, static helper => helper.GetAwaiter().GetResult());

    // Nothing cuts this short, not even Thread.Interrupt: a turn that was skipped would never be passed on.
    private ValueTask Block<T>(T subject, Action<T> wait)
    {
        while (true)
        {
            try
            {
                wait(subject);
                return default;
            }
            catch (ThreadInterruptedException interruption)
            {
                Interlocked.CompareExchange(ref _failure, ExceptionDispatchInfo.Capture(interruption), null);
            }
        }
    }

    private async ValueTask<Exception?> ReadAsync(Batch batch)
    {
        try
        {
            batch.OutputLength = 0;
            Memory<byte> window = batch.Window;
            _carry.AsMemory(0, _carryLength).CopyTo(window);
            Io io = _transfer.Io with { Cancellation = _stopReading.Token };
            int wanted = _transform.FixedBatchSize is null ? _carry.Length : window.Length;
            int filled = _carryLength + await io.ReadAtLeastAsync(_transfer.Source, window[_carryLength..], wanted - _carryLength).ConfigureAwait(false);
            int length = filled - Batch.HistorySize;
            batch.IsLast = filled < wanted;
            batch.InputLength = batch.IsLast ? length : (length - _transform.Lookahead) / _transform.UnitSize * _transform.UnitSize;
            batch.Position = _position;
            _position += batch.InputLength;
            _carryLength = filled - batch.InputLength;
            window[batch.InputLength..filled].CopyTo(_carry);
            if (_helpers.Count == 0 && _position >= _batchSize && !batch.IsLast)
            {
                StartHelpers();
            }

            return null;
        }
        catch (Exception exception)
        {
            return exception;
        }
    }

    private void StartHelpers()
    {
        for (int worker = 1; worker < _readTurns.Length; worker++)
        {
            int helper = worker;
            Batch batch = NewBatch();
            _helpers.Add(_transfer.Io.Start(() => WorkAsync(helper, batch)));
        }
    }

    private Exception? Transform(Batch batch)
    {
        try
        {
            _transform.Apply(batch);
            return null;
        }
        catch (Exception exception)
        {
            return exception;
        }
    }

    private async ValueTask<Exception?> WriteAsync(Batch batch)
    {
        try
        {
            if (batch.OutputLength > 0)
            {
                await _transfer.Io.WriteAsync(_transfer.Destination, batch.Output[..batch.OutputLength]).ConfigureAwait(false);
                _written += batch.OutputLength;
                _transfer.Progress?.Report(_transform.Encrypts ? batch.Position + batch.InputLength : _written);
            }

            return null;
        }
        catch (Exception exception)
        {
            return exception;
        }
    }
}
