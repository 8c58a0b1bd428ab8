using System.Security.Cryptography;
using AesX.Backends;
using AesX.Gpu.Kernels;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu.Host;

/// <summary>
/// A command stream and a buffer on the device, which carry one piece at a time there and back. ILGPU cannot make one
/// command stream wait for another, so copies and kernels can overlap only if they are on different lanes.
/// </summary>
internal sealed unsafe class Lane : IDisposable
{
    private const int SpotSize = 16;

    private readonly HostMemory _host;
    private readonly MemoryBuffer _buffer;
    private readonly AcceleratorStream _stream;

    /// <summary>If this throws, disposing the accelerator frees what was allocated.</summary>
    public Lane(GpuDevice device, Accelerator accelerator, HostMemory host, int bufferSize)
    {
        _host = host;
        _stream = accelerator.CreateStream();
        _buffer = device.Allocate(accelerator, bufferSize + Quad.Size);

        // OpenCL finds that it is out of memory only on a buffer's first use.
        Clear();
    }

    /// <summary>If this throws, the piece's source is intact, even when it is also the destination.</summary>
    public void Transform(LoadedKernel kernel, in Piece piece)
    {
        bool stagesInput = !_host.Contains(piece.Source, piece.Length);
        bool stagesOutput = piece.Source == piece.Destination || !_host.Contains(piece.Destination, piece.Length);
        using HostMemory.Loan? staging = stagesInput || stagesOutput ? _host.Rent() : null;
        byte* input = stagesInput ? staging!.Start : piece.Source, output = stagesOutput ? staging!.Start : piece.Destination;
        Bytes.Copy(piece.Source, input, stagesInput ? piece.Length : 0);
        RoundTrip(kernel, piece, input, output);

        // An OpenCL queue can report success although a command in it has failed. The output would then be plaintext,
        // so the start of each launch and the end of the piece are compared with the CPU's result.
        for (int start = 0; start < piece.Length; start += piece.KeyStream.Advance(start).LongestLaunch)
        {
            CompareWithCpu(piece, start, output);
        }

        CompareWithCpu(piece, Math.Max(0, piece.Length - SpotSize), output);
        Bytes.Copy(output, piece.Destination, stagesOutput ? piece.Length : 0);
    }

    public void Dispose() => Cleanup.Attempt(Clear, _buffer.Dispose, _stream.Dispose);

    private static void CompareWithCpu(in Piece piece, int start, byte* output)
    {
        int length = Math.Min(SpotSize, piece.Length - start);
        byte* expected = stackalloc byte[SpotSize];
        piece.KeyStream.Advance(start).AddOnCpu(piece.Source + start, expected, length);
        bool agrees = CryptographicOperations.FixedTimeEquals(new(expected, length), new(output + start, length));
        Bytes.Clear(expected, SpotSize);
        if (!agrees)
        {
            throw new InvalidOperationException("it returned wrong bytes");
        }
    }

    private void RoundTrip(LoadedKernel kernel, in Piece piece, byte* input, byte* output)
    {
        using ScopedAcceleratorBinding binding = _stream.BindScoped();

        // Here the data lines up with the key stream, so that the kernel can move sixteen bytes at a time.
        ArrayView<byte> view = _buffer.AsRawArrayView((long)(piece.KeyStream.Offset % Quad.Size), piece.Length);
        try
        {
            view.CopyFromCPUUnsafeAsync(_stream, ref *input, piece.Length);
            kernel.Enqueue(_stream, piece.KeyStream, view, view);
            view.CopyToCPUUnsafeAsync(_stream, ref *output, piece.Length);
        }
        finally
        {
            // Whatever was queued must end before the host's memory is used again.
            _stream.Synchronize();
        }
    }

    private void Clear()
    {
        using ScopedAcceleratorBinding binding = _stream.BindScoped();
        _buffer.MemSet(_stream, 0, 0, _buffer.LengthInBytes);
        _stream.Synchronize();
    }
}
