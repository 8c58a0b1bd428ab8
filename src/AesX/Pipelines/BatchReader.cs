namespace AesX.Pipelines;

/// <summary>Cuts a stream into batches of whole units. One worker at a time uses it.</summary>
internal sealed class BatchReader : IDisposable
{
    /// <summary>Long enough to hide a system call, and with tags or padding still within a pooled 256 KiB.</summary>
    private const int TargetBatchSize = 252 * 1024;

    private readonly BatchTransform _transform;
    private readonly Stream _source;
    private readonly int _batchSize;

    // What one batch leaves for the next: its history, and the start of its input.
    private readonly GrowingBuffer _carry = new();
    private int _carryLength = Batch.HistorySize;
    private long _position;

    public BatchReader(BatchTransform transform, Stream source)
    {
        (_transform, _source) = (transform, source);
        int units = Math.Max(1, TargetBatchSize / transform.UnitSize);
        _batchSize = transform.FixedBatchSize ?? (units * transform.UnitSize) + transform.Lookahead;
        _carry.Get(_carryLength).Span.Clear();
    }

    /// <summary>Whether the stream has proved long enough to be worth more threads.</summary>
    public bool IsLong => _position >= _batchSize;

    public async ValueTask ReadAsync(Batch batch, Io io)
    {
        int most = Batch.HistorySize + _batchSize;
        int least = _transform.FixedBatchSize is null ? Batch.HistorySize + _transform.UnitSize + _transform.Lookahead : most;
        _carry.Memory[.._carryLength].CopyTo(batch.Window.Get(_carryLength));
        int filled = await batch.Window.FillAsync(_source, _carryLength, least, most, _position, io).ConfigureAwait(false);

        int length = filled - Batch.HistorySize;
        (batch.IsLast, batch.IsFull, batch.Position) = (filled < least, filled == most, _position);
        batch.InputLength = batch.IsLast ? length : (length - _transform.Lookahead) / _transform.UnitSize * _transform.UnitSize;
        _position += batch.InputLength;
        _carryLength = filled - batch.InputLength;
        batch.Window.Memory[batch.InputLength..filled].CopyTo(_carry.Get(_carryLength));
    }

    public void Dispose() => _carry.Dispose();
}
