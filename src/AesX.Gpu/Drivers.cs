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
    private static readonly Lazy<Context> SharedContext = new(() => Context.Create(ByteOffset.Register));
    private static readonly Lazy<IReadOnlyList<GpuDevice>> Found = new(Search);

    /// <summary>One for the process, because the code that a context emits is never unloaded.</summary>
    public static Context Context => SharedContext.Value;

    public static IReadOnlyList<GpuDevice> Devices => Found.Value;

    public static string? FindProblem(Device device) => device switch
    {
        CudaDevice when !Environment.Is64BitProcess => "CUDA needs a 64-bit process",
        CudaDevice { InstructionSet: null } => "its driver is too old",
        CLDevice openCl when openCl.CLStdVersion < CLBackend.MinimumVersion || !openCl.Capabilities.GenericAddressSpace =>
            "its driver lacks the generic address space of OpenCL 2.0",
        { MaxSharedMemoryPerGroup: < Table.SizeInBytes } => $"it has less than {Table.SizeInBytes / 1024} KiB of shared memory",
        _ => null,
    };

    public static string ExplainAbsence() => Devices is [{ } best, ..]
        ? $"No GPU can be used. {best.Name} was found, but {best.Problem}."
        : "No GPU was found: no CUDA or OpenCL driver is installed, or none reports a device.";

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
    private static nint LoadByVersionedName(Assembly asking, string name) =>
        asking == typeof(Context).Assembly && name is "cuda" or "OpenCL" && NativeLibrary.TryLoad($"lib{name}.so.1", out nint library) ? library : 0;
}
