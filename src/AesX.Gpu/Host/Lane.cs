using System.Security.Cryptography;
using AesX.Backends;
using AesX.Gpu.Kernels;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu.Host;

/// <summary>
/// A stream and a buffer on the device, which carry one piece at a time there and back. ILGPU cannot make one
/// stream wait for another, so copies and kernels overlap by way of several lanes.
/// </summary>
internal sealed unsafe class Lane : IDisposable
{
    private const int SpotSize = 16;

    private readonly HostMemory _host;
    private readonly MemoryBuffer _buffer;
    private readonly AcceleratorStream _stream;

    /// <summary>If it throws, disposing the accelerator frees what it made.</summary>
    public Lane(GpuDevice device, Accelerator accelerator, HostMemory host, int bufferSize)
    {
        _host = host;
        _stream = accelerator.CreateStream();
        _buffer = device.Allocate(accelerator, bufferSize + Quad.Size);

        // OpenCL finds that it is out of memory only on a buffer's first use.
        Clear();
    }

    /// <summary>If it throws, the piece's source is intact, even in place.</summary>
    public void Transform(LoadedKernel kernel, in Piece piece)
    {
        bool stagesInput = !_host.Contains(piece.Source, piece.Length);
        bool stagesOutput = piece.Source == piece.Destination || !_host.Contains(piece.Destination, piece.Length);
        using HostMemory.Loan? staging = stagesInput || stagesOutput ? _host.Rent() : null;
        byte* input = stagesInput ? staging!.Start : piece.Source, output = stagesOutput ? staging!.Start : piece.Destination;
        if (stagesInput)
        {
            Bytes.Copy(piece.Source, input, piece.Length);
        }

        RoundTrip(kernel, piece, input, output);
        int spot = Math.Min(SpotSize, piece.Length), last = piece.Length - spot;
        if (!AgreesWithCpu(piece.Slice(0, spot), output) || !AgreesWithCpu(piece.Slice(last, spot), output + last))
        {
            throw new InvalidOperationException("it returned wrong bytes");
        }

        if (stagesOutput)
        {
            Bytes.Copy(output, piece.Destination, piece.Length);
        }
    }

    public void Dispose() => Cleanup.Attempt(Clear, _buffer.Dispose, _stream.Dispose);

    // An OpenCL queue can report success although a command in it has failed. That would pass plaintext off as ciphertext.
    private static bool AgreesWithCpu(in Piece spot, byte* output)
    {
        byte* expected = stackalloc byte[SpotSize];
        spot.KeyStream.AddOnCpu(spot.Source, expected, spot.Length);
        bool agrees = CryptographicOperations.FixedTimeEquals(new(expected, spot.Length), new(output, spot.Length));
        Bytes.Clear(expected, SpotSize);
        return agrees;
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
