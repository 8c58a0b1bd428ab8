using System.Buffers;
using System.Security.Cryptography;

namespace AesX.Pipelines;

/// <summary>One worker's piece of a stream, before and after a <see cref="BatchTransform"/>.</summary>
internal sealed class Batch(BatchTransform transform, int inputSize, int outputSize) : IDisposable
{
    /// <summary>The largest cipher block.</summary>
    public const int HistorySize = 64;

    private readonly IMemoryOwner<byte> _input = transform.Rent(HistorySize + inputSize);
    private readonly IMemoryOwner<byte> _output = transform.Rent(outputSize);
    private int _outputLength;

    /// <summary>Where the input starts in the source.</summary>
    public long Position { get; set; }

    /// <summary>Whole units, except in the last batch.</summary>
    public int InputLength { get; set; }

    public bool IsLast { get; set; }

    /// <summary>How much output is good. It is written even if the transform then throws.</summary>
    public ref int OutputLength => ref _outputLength;

    /// <summary>The history, and then room for the input.</summary>
    public Memory<byte> Window => _input.Memory[..(HistorySize + inputSize)];

    /// <summary>The bytes of the source just before the input, as far as there are any.</summary>
    public ReadOnlySpan<byte> History => Window.Span[..HistorySize];

    public Span<byte> Input => Window.Span.Slice(HistorySize, InputLength);

    public Memory<byte> Output => _output.Memory[..outputSize];

    public void Dispose()
    {
        CryptographicOperations.ZeroMemory(Window.Span);
        CryptographicOperations.ZeroMemory(Output.Span);
        _input.Dispose();
        _output.Dispose();
    }
}
