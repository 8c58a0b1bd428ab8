namespace AesX.Pipelines;

/// <summary>One piece of a stream, before and after a <see cref="BatchTransform"/>. It is used again and again.</summary>
internal sealed class Batch(BatchTransform transform) : IDisposable
{
    /// <summary>The largest cipher block.</summary>
    public const int HistorySize = 64;

    private readonly GrowingBuffer _output = new(transform.Rent);
    private int _outputLength;

    /// <summary>Its place among the batches of the stream, from zero.</summary>
    public long Number { get; set; }

    /// <summary>Where the input starts in the source.</summary>
    public long Position { get; set; }

    /// <summary>Whole units, except in the last batch.</summary>
    public int InputLength { get; set; }

    public bool IsLast { get; set; }

    /// <summary>Whether the source gave all that a batch holds, and so probably has more ready.</summary>
    public bool IsFull { get; set; }

    /// <summary>What reading or transforming it threw.</summary>
    public Exception? Failure { get; set; }

    /// <summary>How much output is good. It is written even if the transform then throws.</summary>
    public ref int OutputLength => ref _outputLength;

    /// <summary>The history, and then the input.</summary>
    public GrowingBuffer Window { get; } = new(transform.Rent);

    /// <summary>The bytes of the source just before the input, as far as there are any.</summary>
    public ReadOnlySpan<byte> History => Window.Memory.Span[..HistorySize];

    public Span<byte> Input => Window.Memory.Span.Slice(HistorySize, InputLength);

    /// <summary>Room for the output of this input.</summary>
    public Memory<byte> Output => _output.Get(transform.GetMaxOutputLength(InputLength));

    public void Dispose()
    {
        Window.Dispose();
        _output.Dispose();
    }
}
