using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using AesX.Gpu.Kernels;
using ILGPU;
using ILGPU.Backends.OpenCL;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu;

/// <summary>Finds devices. ILGPU's own search hides a missing driver, and offers its emulator instead.</summary>
internal static class Drivers
{
    private static readonly Lazy<Context> SharedContext = new(() => Context.Create(builder => ByteOffset.Register(builder.Optimize(OptimizationLevel.O2))));
    private static readonly Lazy<IReadOnlyList<GpuDevice>> Found = new(Search);
    private static readonly Lazy<string?> StartFailure = new(FindStartFailure);

    private static bool s_wasAskedForCuda;

    /// <summary>One for the process, because the code that it emits is never unloaded. Only O2 tells CUDA that a view is global memory.</summary>
    public static Context Context => SharedContext.Value;

    public static IReadOnlyList<GpuDevice> Devices => Found.Value;

    public static string? Problem => StartFailure.Value;

    public static string? FindProblem(Device device) => device switch
    {
        CudaDevice when !Environment.Is64BitProcess => "CUDA needs a 64-bit process",
        CudaDevice { InstructionSet: null } => "its driver is too old",
        CLDevice openCl when openCl.CLStdVersion < CLBackend.MinimumVersion || !openCl.Capabilities.GenericAddressSpace =>
            "its driver lacks the generic address space of OpenCL 2.0",
        { MaxSharedMemoryPerGroup: < Table.SizeInBytes } => $"it has less than {Table.SizeInBytes / 1024} KiB of shared memory",
        _ => null,
    };

    public static string ExplainAbsence() =>
        Problem is { } problem ? $"No GPU can be used. {problem}" :
        Devices is [{ } best, ..] ? $"No GPU can be used. {best.Name} was found, but {best.Problem}." :
        s_wasAskedForCuda || !OperatingSystem.IsLinux() || NativeLibrary.TryLoad("libcuda.so", out _) || !NativeLibrary.TryLoad("libcuda.so.1", out _)
            ? "No GPU was found: no CUDA or OpenCL driver is installed, or none reports a device."
            : $"No GPU was found, because ILGPU has already given up looking for libcuda.so. Read {nameof(GpuDevice)}.{nameof(GpuDevice.All)} before you create a context.";

    private static string? FindStartFailure()
    {
        bool Lacks(AcceleratorType type) => Devices.All(device => device.AcceleratorType != type);
        return (Lacks(AcceleratorType.Cuda) ? DriverErrors.OfCudaStart() : null)
            ?? (Lacks(AcceleratorType.OpenCL) ? DriverErrors.OfOpenClStart() : null);
    }

    private static IReadOnlyList<GpuDevice> Search()
    {
        AssemblyLoadContext.GetLoadContext(typeof(Context).Assembly)!.ResolvingUnmanagedDll += LoadByVersionedName;
        return
        [
            .. from device in CudaDevice.GetDevices(_ => true).Concat(CLDevice.GetDevices(_ => true))
               let gpu = new GpuDevice(device)
               orderby gpu.Problem is null descending, gpu.IsGpu descending, device is CudaDevice descending, gpu.MemorySize descending
               select gpu,
        ];
    }

    // ILGPU asks for libcuda.so and libOpenCL.so, which on Linux come only with development packages.
    private static nint LoadByVersionedName(Assembly asking, string name)
    {
        s_wasAskedForCuda |= name == "cuda";
        return asking == typeof(Context).Assembly && name is "cuda" or "OpenCL" && NativeLibrary.TryLoad($"lib{name}.so.1", out nint library) ? library : 0;
    }
}
