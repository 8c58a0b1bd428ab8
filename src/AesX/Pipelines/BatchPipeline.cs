// A worker reads a batch, transforms it and writes it, and with several workers these steps overlap.
//
// No batch is tied to a thread, and no worker waits for its turn. If an earlier batch is still unwritten, the worker
// leaves its own for whoever writes that one. If another is reading, it goes to sleep. So one thread can do all the
// work while the others get no processor, as on a busy machine, or have nothing to do, as behind a slow pipe.
//
// A failure travels with its batch. So the earliest one is reported, everything before it is written and nothing
// after it, however many workers there are.

using System.Diagnostics;

namespace AesX.Pipelines;

/// <summary>Runs a transform from one stream to another, in constant memory.</summary>
[UsedByPackages]
internal sealed class BatchPipeline : IDisposable
{
    /// <summary>Bounds memory. One thread at a time reads and one writes, so more workers would only wait.</summary>
    private const int MaxWorkers = 32;

    /// <summary>Batches beyond one for each worker. They let the others go on while one worker is delayed.</summary>
    private const int SpareBatches = 4;

    /// <summary>A batch that takes longer than this is worth another thread: waking one costs a fraction of it.</summary>
    private static readonly TimeSpan SlowBatch = TimeSpan.FromMicroseconds(200);

    private readonly BatchTransform _transform;
    private readonly Transfer _transfer;
    private readonly BatchReader _reader;
    private readonly BatchSchedule _schedule;
    private readonly WorkerPool _pool;
    private readonly WorkerLimit _limit;
    private readonly long _started = Stopwatch.GetTimestamp();
    private readonly CancellationTokenSource _stopReading;
    private readonly FailureLatch _failure = new();
    private volatile bool _wasSlow;
    private volatile bool _wantsHelp;
    private long _written;

    private BatchPipeline(BatchTransform transform, Transfer transfer)
    {
        (_transform, _transfer) = (transform, transfer);
        int workers = CountWorkers(transfer.Threads);
        _reader = new BatchReader(transform, transfer.Source);
        _schedule = new BatchSchedule(transform, workers + (transform.WaitsForDevice ? 0 : SpareBatches));
        _pool = new WorkerPool(WorkAsync, () => _schedule.CanRead, Fail, transfer.Io.IsAsync);
        _limit = new WorkerLimit(workers);
        _stopReading = CancellationTokenSource.CreateLinkedTokenSource(transfer.Io.Cancellation);
    }

    public static int CountWorkers(int threads) =>
        Math.Min(threads == 0 ? Environment.ProcessorCount : threads, MaxWorkers);

    /// <summary>Even after a failure, it returns only when every worker has stopped using the streams.</summary>
    public static async ValueTask RunAsync(BatchTransform transform, Transfer transfer)
    {
        using var pipeline = new BatchPipeline(transform, transfer);
        await pipeline._pool.RunAsync().ConfigureAwait(false);
        if (pipeline._failure.First is OperationCanceledException)
        {
            // The caller expects its own token, not the linked one.
            transfer.Io.Cancellation.ThrowIfCancellationRequested();
        }

        pipeline._failure.ThrowIfFailed();
        await transfer.Io.FlushAsync(transfer.Destination).ConfigureAwait(false);
    }

    public void Dispose()
    {
        _schedule.Dispose();
        _reader.Dispose();
        _stopReading.Dispose();
    }

    private async ValueTask WorkAsync()
    {
        while (_pool.Running <= _limit.Workers && _schedule.TryBeginRead() is { } batch)
        {
            await ReadAsync(batch).ConfigureAwait(false);
            if (_transform.IsSerial)
            {
                Transform(batch);
            }

            _wantsHelp = _reader.IsLong && (batch.IsFull || _wasSlow);
            _schedule.EndRead(wasLast: batch.IsLast || batch.Failure is not null);
            OfferNextRead();

            long start = Stopwatch.GetTimestamp();
            if (!_transform.IsSerial)
            {
                Transform(batch);
            }

            for (Batch? ready = _schedule.TryBeginWrite(batch); ready is not null; ready = _schedule.EndWrite(ready))
            {
                OfferNextRead();
                await WriteAsync(ready).ConfigureAwait(false);
            }

            _wasSlow = Stopwatch.GetElapsedTime(start) > SlowBatch;
        }
    }

    private void OfferNextRead()
    {
        if (_wantsHelp && _schedule.CanRead)
        {
            _pool.Invite(_limit.Workers);
        }
    }

    private async ValueTask ReadAsync(Batch batch)
    {
        try
        {
            Io io = _transfer.Io with { Cancellation = _stopReading.Token };
            await _reader.ReadAsync(batch, io).ConfigureAwait(false);

            // A source that watches the caller's token may report its end before the linked token is cancelled.
            _transfer.Io.Cancellation.ThrowIfCancellationRequested();
        }
        catch (Exception exception)
        {
            batch.Failure = exception;
        }
    }

    private void Transform(Batch batch)
    {
        try
        {
            if (batch.Failure is null)
            {
                TimeSpan start = Stopwatch.GetElapsedTime(_started);
                _transform.Apply(batch);
                Debug.Assert(batch.OutputLength <= _transform.GetMaxOutputLength(batch.InputLength));
                if (!_transform.WaitsForDevice)
                {
                    _limit.Record(batch.InputLength, start, Stopwatch.GetElapsedTime(_started));
                }
            }
        }
        catch (Exception exception)
        {
            batch.Failure = exception;
            _schedule.StopReading();
        }
    }

    private async ValueTask WriteAsync(Batch batch)
    {
        try
        {
            if (batch.OutputLength > 0 && _failure.First is null)
            {
                Memory<byte> output = batch.Output[..batch.OutputLength];
                await _transfer.Io.WriteAsync(_transfer.Destination, output).ConfigureAwait(false);
                _written += batch.OutputLength;
                _transfer.Progress?.Report(_transform.Encrypts ? batch.Position + batch.InputLength : _written);
            }
        }
        catch (Exception exception)
        {
            Fail(exception);
        }

        if (batch.Failure is not null)
        {
            Fail(batch.Failure);
        }
    }

    private void Fail(Exception exception)
    {
        if (_failure.Record(exception))
        {
            _schedule.StopReading();
            _ = _stopReading.CancelAsync();
        }
    }
}
