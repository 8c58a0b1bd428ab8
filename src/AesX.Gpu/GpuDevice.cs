using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu;

/// <summary>A device that a CUDA or OpenCL driver offers. ILGPU's emulator is never one of them.</summary>
public sealed class GpuDevice
{
    private readonly Device _device;

    internal GpuDevice(Device device) => _device = device;

    /// <summary>Every device, the best first: usable ones, real GPUs, CUDA, and then the most memory.</summary>
    /// <remarks>On Linux, read it before you create an ILGPU context of your own: it lets ILGPU find a driver that has no development package.</remarks>
    public static IReadOnlyList<GpuDevice> All => Drivers.Devices;

    /// <summary>The error of an installed driver that does not start, and so lists no device; or null.</summary>
    public static string? DriverProblem => Drivers.Problem;

    /// <summary>The driver's name for it.</summary>
    public string Name => _device.Name.Trim('\0', ' ');

    /// <summary>CUDA or OpenCL. A card that has both drivers is listed twice.</summary>
    public AcceleratorType AcceleratorType => _device.AcceleratorType;

    /// <summary>False for an OpenCL driver that runs on something else, such as the CPU.</summary>
    public bool IsGpu => _device is CudaDevice || (_device is CLDevice openCl && openCl.DeviceType.HasFlag(CLDeviceType.CL_DEVICE_TYPE_GPU));

    /// <summary>Its memory, in bytes.</summary>
    public long MemorySize => _device.MemorySize;

    /// <summary>Why it cannot be used, or null if it can.</summary>
    public string? Problem => Drivers.FindProblem(_device);

    /// <summary>Tests replace it, to watch the device's memory and make it fail.</summary>
    internal Func<Accelerator, long, MemoryBuffer> Allocate { get; init; } = static (accelerator, bytes) => accelerator.AllocateRaw(bytes, sizeof(byte));

    /// <summary>The first of <see cref="All"/>.</summary>
    /// <exception cref="GpuException">No device is usable. The message says why.</exception>
    public static GpuDevice GetBest() => All is [{ Problem: null } best, ..] ? best : throw new GpuException(Drivers.ExplainAbsence());

    /// <summary>Opens the device, for a <see cref="DeviceCtr"/> and your own kernels. Dispose the accelerator, but not its shared context.</summary>
    /// <exception cref="GpuException">The device cannot be used.</exception>
    public Accelerator CreateAccelerator() => CreateAccelerator(CudaAcceleratorFlags.ScheduleAuto);

    /// <summary>Its name, driver and memory.</summary>
    public override string ToString() =>
        $"{Name} ({(_device is CudaDevice ? "CUDA" : AcceleratorType)}, {MemorySize >> 20} MiB{(IsGpu ? "" : ", not a GPU")})";

    internal Accelerator CreateAccelerator(CudaAcceleratorFlags waiting)
    {
        if (Problem is { } problem)
        {
            throw new GpuException($"{Name} cannot be used: {problem}.");
        }

        try
        {
            return _device is CudaDevice cuda ? cuda.CreateCudaAccelerator(Drivers.Context, waiting) : _device.CreateAccelerator(Drivers.Context);
        }
        catch (Exception exception)
        {
            throw GpuException.Because($"Cannot open {Name}", exception);
        }
    }
}
