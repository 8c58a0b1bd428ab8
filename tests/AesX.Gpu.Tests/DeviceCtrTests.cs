using AesX.Gpu.Kernels;
using ILGPU.Runtime.CPU;

namespace AesX.Gpu.Tests;

public class DeviceCtrTests
{
    [Fact]
    public void CiRunsOnOpenCl()
    {
        GpuDevice device = Devices.Get(Devices.Real);
        using Accelerator accelerator = device.CreateAccelerator();

        Assert.Same(GpuDevice.GetBest(), device);
        Assert.Contains(accelerator.AcceleratorType, Prerequisite.IsStrict ? [AcceleratorType.OpenCL] : (AcceleratorType[])[AcceleratorType.OpenCL, AcceleratorType.Cuda]);
        Assert.DoesNotContain(GpuDevice.All, listed => listed.AcceleratorType == AcceleratorType.CPU);
    }

    [Theory]
    [MemberData(nameof(Devices.All), MemberType = typeof(Devices))]
    public void RunsOnAnAcceleratorFromTheCallersOwnContext(string name)
    {
        // The devices are listed first, or ILGPU would give up on a driver that has only its versioned name.
        AcceleratorType type = Devices.Get(name).AcceleratorType;
        using Context context = Context.Create(builder => builder.AllAccelerators().Optimize(OptimizationLevel.Debug).Inlining(InliningMode.Conservative));
        Device device = context.Devices.First(device => device.AcceleratorType == type);
        using Accelerator accelerator = device.CreateAccelerator(context);
        using var ctr = new DeviceCtr(accelerator);
        using var key = new TestCipher();
        using var buffer = accelerator.Allocate1D(new byte[1000]);

        ctr.Transform(key.Cipher, key.Counter, buffer.View, buffer.View);

        TestData.AssertSame(key.Expected(new byte[1000]), buffer.GetAsArray1D());
    }

    [Theory]
    [MemberData(nameof(Devices.All), MemberType = typeof(Devices))]
    public void RefusesBadArgumentsAndWritesNothing(string device)
    {
        DeviceCtr ctr = Devices.DeviceCtr(device);
        using var key = new TestCipher();
        using var buffer = Devices.Accelerator(device).Allocate1D(new byte[100]);
        using Accelerator other = Devices.Get(device).CreateAccelerator();
        using var foreign = other.Allocate1D<byte>(100);
        ArrayView<byte> view = buffer.View, front = view.SubView(0, 50);

        Assert.Throws<ArgumentNullException>("cipher", () => ctr.Transform(null!, key.Counter, view, view));
        Assert.Throws<ArgumentException>("initialCounter", () => ctr.Transform(key.Cipher, new byte[12], view, view));
        Assert.Throws<ArgumentOutOfRangeException>("offset", () => ctr.Transform(key.Cipher, key.Counter, view, view, offset: -1));
        Assert.Throws<ArgumentException>("destination", () => ctr.Transform(key.Cipher, key.Counter, view, front));
        Assert.Throws<ArgumentException>("destination", () => ctr.Transform(key.Cipher, key.Counter, front, view.SubView(49)));
        Assert.Throws<ArgumentException>("destination", () => ctr.Transform(key.Cipher, key.Counter, view.SubView(49, 50), front));
        Assert.Throws<ArgumentException>("destination", () => ctr.Transform(key.Cipher, key.Counter, view, foreign.View));
        Assert.Throws<ArgumentException>("source", () => ctr.Transform(key.Cipher, key.Counter, foreign.View, view));
        Assert.Throws<ArgumentException>("stream", () => ctr.Transform(key.Cipher, key.Counter, view, view, stream: other.DefaultStream));
        Assert.Equal(new byte[100], buffer.GetAsArray1D());

        ctr.Transform(key.Cipher, key.Counter, front, view.SubView(50));
        Assert.Equal([.. new byte[50], .. key.Expected(new byte[50])], buffer.GetAsArray1D());
    }

    [Fact]
    public void NothingDisposedCanBeUsed()
    {
        using Accelerator accelerator = Devices.Get(Devices.EmulatorName).CreateAccelerator();
        using var ctr = new DeviceCtr(accelerator);
        using TestCipher key = new(), disposedKey = new();
        using var buffer = accelerator.Allocate1D<byte>(100);
        var freed = accelerator.Allocate1D<byte>(100);
        ArrayView<byte> dangling = freed.View;
        freed.Dispose();
        disposedKey.Dispose();

        Assert.Throws<ObjectDisposedException>(() => ctr.Transform(key.Cipher, key.Counter, buffer.View, dangling));
        Assert.Throws<ObjectDisposedException>(() => ctr.Transform(disposedKey.Cipher, key.Counter, buffer.View, buffer.View));
        ctr.Dispose();
        Assert.Throws<ObjectDisposedException>(() => ctr.Transform(key.Cipher, key.Counter, buffer.View, buffer.View));
    }

    [Fact]
    public void OneWrongTableEntryFailsTheSelfTest()
    {
        using CPUAccelerator accelerator = Devices.Emulator.CreateCPUAccelerator(Drivers.Context);
        uint[] entries = Table.CreateEntries();
        entries[200] ^= 1 << 24;
        using var kernels = new KernelSet(accelerator, entries);

        Assert.Contains("self-test", Assert.Throws<GpuException>(() => kernels.Get(new CipherShape(16, 10))).Message);
    }
}
