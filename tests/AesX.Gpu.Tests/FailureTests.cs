using System.Buffers;
using System.Reflection;
using System.Runtime.InteropServices;
using AesX.Files.Hazmat;
using AesX.Gpu.Host;
using AesX.Gpu.Kernels;
using ILGPU.Backends;
using ILGPU.Backends.OpenCL;
using ILGPU.Backends.PTX;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu.Tests;

public class FailureTests
{
    private const int Length = (12 * Devices.BufferSize) + 9;

    private static readonly byte[] Input = TestData.Random(Length, seed: 1);

    public static MatrixTheoryData<Fault, string> Faults => new(Enum.GetValues<Fault>().Except([Fault.None]), ["in place", "locked, in place", "locked", "stream"]);

    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    [Theory]
    [MemberData(nameof(Faults))]
    public void AfterAFaultTheCpuFinishesAndNewCallsThrow(Fault fault, string memory)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(new WatchedDevice { Fault = fault, GoodTransfers = 5 }.Device);
        using var key = new TestCipher();
        using IMemoryOwner<byte> locked = gpu.AllocatePageLocked(2 * Length);
        Span<byte> source = memory.StartsWith("locked", StringComparison.Ordinal) ? locked.Memory.Span[..Length] : new byte[Length];
        Span<byte> destination = memory == "locked" ? locked.Memory.Span[Length..] : source;
        Input.CopyTo(source);

        if (memory == "stream")
        {
            using ScriptedStream pipe = new(Input), output = new();
            gpu.Transform(key.Cipher, key.Counter, pipe, output, cancellationToken: Cancellation);
            destination = output.Content.ToArray();
        }
        else
        {
            gpu.Transform(key.Cipher, key.Counter, source, destination);
        }

        TestData.AssertSame(key.Expected(Input), destination);
        Assert.Contains(fault is Fault.UploadThrows or Fault.DownloadThrowsHalfway ? "CL_OUT_OF_RESOURCES" : "wrong bytes", gpu.Failure?.Message);
        Assert.InRange(gpu.BytesOnDevice, 1, 5 * Devices.BufferSize);

        byte[] untouched = [.. Input];
        using var unread = new MemoryStream(Input);
        Assert.Throws<GpuException>(() => gpu.Transform(key.Cipher, key.Counter, untouched, untouched));
        Assert.Throws<GpuException>(() => gpu.Transform(key.Cipher, key.Counter, unread, Stream.Null, cancellationToken: Cancellation));
        using var passphrase = new OpenSslPassphrase("secret", keySizeInBytes: 16);
        using var unwritten = new MemoryStream();
        var format = new OpenSslFormat(OpenSslMode.Ctr) { CtrEngine = gpu };
        Assert.Throws<GpuException>(() => format.Encrypt(passphrase, unread, unwritten, cancellationToken: Cancellation));
        Assert.Throws<GpuException>(() => format.Decrypt(passphrase, unread, unwritten, cancellationToken: Cancellation));
        Assert.Equal(0, unwritten.Length);
        Assert.Equal(Input, untouched);
        Assert.Equal(0, unread.Position);
    }

    [Theory]
    [InlineData(GpuMode.Gpu)]
    [InlineData(GpuMode.Hybrid)]
    public void TooLittleMemoryIsAnErrorAtOnce(GpuMode mode)
    {
        var watched = new WatchedDevice { BuffersThatFit = 2 };

        Assert.Contains("smaller buffer size", Assert.Throws<GpuException>(() => Devices.CreateGpuCtr(watched.Device, mode)).Message);
        Assert.Equal(2, watched.WasClearWhenFreed.Count);
    }

    [Theory]
    [InlineData(0, Fault.None)]
    [InlineData(LanePool.LaneCount, Fault.DownloadThrowsHalfway)]
    public void AutoCarriesOnWithoutItsDevice(int buffersThatFit, Fault fault)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(new WatchedDevice { BuffersThatFit = buffersThatFit, Fault = fault }.Device, GpuMode.Auto);
        using var key = new TestCipher();
        for (int call = 0; call < 2; call++)
        {
            byte[] data = [.. Input];
            gpu.Transform(key.Cipher, key.Counter, data, data);
            TestData.AssertSame(key.Expected(Input), data);
            Assert.NotNull(gpu.Failure);
        }
    }

    [Theory]
    [InlineData(0, Fault.None)]
    [InlineData(LanePool.LaneCount, Fault.DownloadThrowsHalfway)]
    public void AutoFinishesAStreamWithoutItsDevice(int buffersThatFit, Fault fault)
    {
        var watched = new WatchedDevice { BuffersThatFit = buffersThatFit, Fault = fault };
        using GpuCtr gpu = Devices.CreateGpuCtr(watched.Device, GpuMode.Auto);
        using var key = new TestCipher();
        for (int call = 0; call < 2; call++)
        {
            var output = new MemoryStream();
            gpu.Transform(key.Cipher, key.Counter, new MemoryStream(Input), output, cancellationToken: Cancellation);
            TestData.AssertSame(key.Expected(Input), output.ToArray());
            Assert.NotNull(gpu.Failure);
        }
    }

    [Fact]
    public async Task AFailingOrCancelledStreamLeavesTheDeviceUsable()
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(Devices.EmulatorName));
        using var key = new TestCipher();
        using var cancellation = new CancellationTokenSource();
        using ScriptedStream cut = new(Input) { FailsAtEnd = true }, full = new() { Failing = true }, cancelling = new() { BeforeWrite = cancellation.Cancel }, good = new();

        await Assert.ThrowsAsync<TimeoutException>(() => gpu.TransformAsync(key.Cipher, key.Counter, cut, Stream.Null, cancellationToken: Cancellation));
        await Assert.ThrowsAsync<TimeoutException>(() => gpu.TransformAsync(key.Cipher, key.Counter, new MemoryStream(Input), full, cancellationToken: Cancellation));
        await Assert.ThrowsAnyAsync<OperationCanceledException>(
            () => gpu.TransformAsync(key.Cipher, key.Counter, new MemoryStream(Input), cancelling, cancellationToken: cancellation.Token));
        await gpu.TransformAsync(key.Cipher, key.Counter, new MemoryStream(Input), good, cancellationToken: Cancellation);

        TestData.AssertSame(key.Expected(Input), good.Content.ToArray());
        Assert.Null(gpu.Failure);
    }

    [Fact]
    public void AKernelThatDoesNotCompileComesWithTheCompilersLog()
    {
        Accelerator accelerator = Devices.Accelerator(Devices.Real);
        using ScopedAcceleratorBinding binding = accelerator.BindScoped();
        CompiledKernel kernel = KernelSet.Compile(new CipherShape(16, 10), context => accelerator is CLAccelerator openCl
            ? new CLBackend(context, openCl.Capabilities, openCl.Vendor, openCl.CLStdVersion)
            : new PTXBackend(context, CudaArchitecture.SM_70, CudaInstructionSet.ISA_70, nvvmAPI: null!));
        FieldInfo source = kernel.GetType().GetFields(BindingFlags.Instance | BindingFlags.NonPublic)
            .Single(field => field.FieldType == typeof(string));
        source.SetValue(kernel, $"{source.GetValue(kernel)}\nnot_a_keyword here;\n");

        string message = Assert.Throws<GpuException>(() => KernelSet.Load(accelerator, kernel)).Message;

        Assert.Matches(@"\A[^\n\0]*Its compiler says: [^\n\0]*not_a_keyword[^\n\0]*\z", message);
    }

    [Fact]
    public void CancellingDoesNotWaitForABufferToFill()
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(Devices.EmulatorName));
        using var key = new TestCipher();
        using var cancellation = new CancellationTokenSource();
        using var trickle = new ScriptedStream(Input) { LongestRead = 10, BeforeRead = cancellation.Cancel };

        Assert.ThrowsAny<OperationCanceledException>(() => gpu.Transform(key.Cipher, key.Counter, trickle, Stream.Null, cancellationToken: cancellation.Token));
        Assert.Equal(10, trickle.Content.Position);
    }

    [Fact]
    public unsafe void DisposeClearsBothSidesButNotTheCallersBuffers()
    {
        var watched = new WatchedDevice();
        using GpuCtr gpu = Devices.CreateGpuCtr(watched.Device);
        using var key = new TestCipher();
        IMemoryOwner<byte> own = gpu.AllocatePageLocked(Length);
        Memory<byte> result = own.Memory;
        gpu.Transform(key.Cipher, key.Counter, Input, result.Span);

        // A reference into the staging buffer keeps its array alive.
        ref byte staging = ref *(byte*)watched.Uploads.First();
        Assert.True(MemoryMarshal.CreateSpan(ref staging, Devices.BufferSize).ContainsAnyExcept((byte)0));
        gpu.Dispose();

        Assert.False(MemoryMarshal.CreateSpan(ref staging, Devices.BufferSize).ContainsAnyExcept((byte)0));
        Assert.Equal(Enumerable.Repeat(true, LanePool.LaneCount), watched.WasClearWhenFreed);
        TestData.AssertSame(key.Expected(Input), result.Span);
        own.Dispose();
        Assert.False(result.Span.ContainsAnyExcept((byte)0));
        Assert.Throws<ObjectDisposedException>(() => own.Memory);
        Assert.Throws<ObjectDisposedException>(() => gpu.Transform(key.Cipher, key.Counter, Input, new byte[Length]));
        Assert.Throws<ObjectDisposedException>(() => gpu.AllocatePageLocked(1));
    }

    [Fact]
    public void ACallOutlastsDisposalAndInterruption()
    {
        GpuCtr? gpu = null;
        using var key = new TestCipher();
        byte[] expected = key.Expected(Input), data = [.. Input];
        Exception? afterwards = null;
        Thread? caller = null;
        var watched = new WatchedDevice { BeforeUpload = () => Array.ForEach([gpu!.Dispose, key.Dispose, caller!.Interrupt], (Action step) => step()) };
        gpu = Devices.CreateGpuCtr(watched.Device);
        caller = new Thread(() => afterwards = Record.Exception(() =>
        {
            gpu.Transform(key.Cipher, key.Counter, data, data);
            Thread.Sleep(Child.Patience);
        }));

        caller.Start();
        caller.Join();

        TestData.AssertSame(expected, data);
        Assert.Equal(Length, gpu.BytesOnDevice);
        Assert.IsType<ThreadInterruptedException>(afterwards);
        Assert.Equal(Enumerable.Repeat(true, LanePool.LaneCount), watched.WasClearWhenFreed);
    }
}
