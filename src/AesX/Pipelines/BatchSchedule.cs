namespace AesX.Pipelines;

/// <summary>
/// Decides who reads and who writes in a <see cref="BatchPipeline"/>: one worker at a time for each, and the batches
/// in order. No method waits for another worker. One that cannot go on returns null.
/// </summary>
internal sealed class BatchSchedule(BatchTransform transform, int mostBatches) : IDisposable
{
    private readonly object _gate = new();
    private readonly List<Batch> _all = [];
    private readonly Stack<Batch> _free = new(mostBatches);

    // Batches that are transformed and wait for an earlier one, each at its number modulo the length.
    private readonly Batch?[] _unwritten = new Batch?[mostBatches];
    private long _nextToRead;
    private long _nextToWrite;
    private bool _isReading;
    private bool _isWriting;
    private volatile bool _readingHasEnded;

    /// <summary>Whether <see cref="TryBeginRead"/> would succeed now. Without the lock, that is only a hint.</summary>
    public bool CanRead => !_isReading && !_readingHasEnded && _nextToRead - _nextToWrite < mostBatches;

    /// <summary>The batch to read into, or null if another worker is reading or no batch is free.</summary>
    public Batch? TryBeginRead()
    {
        lock (_gate)
        {
            if (!CanRead)
            {
                return null;
            }

            if (!_free.TryPop(out Batch? batch))
            {
                _all.Add(batch = new Batch(transform));
            }

            (batch.Number, batch.OutputLength, _isReading) = (_nextToRead++, 0, true);
            return batch;
        }
    }

    public void EndRead(bool wasLast)
    {
        lock (_gate)
        {
            _isReading = false;
            if (wasLast)
            {
                StopReading();
            }
        }
    }

    /// <summary>No further batch is read. Those already read are still transformed and written.</summary>
    public void StopReading() => _readingHasEnded = true;

    /// <summary>Queues a transformed batch. Returns it if the caller must write it, or null if another will.</summary>
    public Batch? TryBeginWrite(Batch batch)
    {
        lock (_gate)
        {
            _unwritten[batch.Number % mostBatches] = batch;
            return _isWriting ? null : TakeNextToWrite();
        }
    }

    /// <summary>Frees a written batch. If the next is ready, returns it for the caller to write too.</summary>
    public Batch? EndWrite(Batch batch)
    {
        lock (_gate)
        {
            _free.Push(batch);
            _nextToWrite++;
            return TakeNextToWrite();
        }
    }

    /// <summary>Call it only after every worker has stopped.</summary>
    public void Dispose() => _all.ForEach(batch => batch.Dispose());

    private Batch? TakeNextToWrite()
    {
        Batch? next = _unwritten[_nextToWrite % mostBatches];
        _unwritten[_nextToWrite % mostBatches] = null;
        _isWriting = next is not null;
        return next;
    }
}
