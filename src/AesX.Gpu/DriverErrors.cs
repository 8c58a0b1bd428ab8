using System.Runtime.InteropServices;
using ILGPU.Backends;
using ILGPU.Backends.OpenCL;
using ILGPU.Backends.PTX;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu;

/// <summary>ILGPU drops what a driver says when it cannot start or compile. These repeat the call to hear it.</summary>
internal static unsafe class DriverErrors
{
    /// <summary>Null if there is no CUDA driver, if it works, or if it only finds no card.</summary>
    public static string? OfCudaStart()
    {
        const int Success = 0, NoDevice = 100;
        if (!NativeLibrary.TryLoad(OperatingSystem.IsWindows() ? "nvcuda.dll" : "libcuda.so.1", out nint driver) ||
            !NativeLibrary.TryGetExport(driver, "cuInit", out nint start) ||
            !NativeLibrary.TryGetExport(driver, "cuGetErrorString", out nint describe))
        {
            return null;
        }

        int error = ((delegate* unmanaged<uint, int>)start)(0);
        if (error is Success or NoDevice)
        {
            return null;
        }

        nint text = 0;
        _ = ((delegate* unmanaged<int, nint*, int>)describe)(error, &text);
        return $"The CUDA driver does not start: {Marshal.PtrToStringUTF8(text) ?? "no reason given"} (error {error}).";
    }

    /// <summary>Null if there is no OpenCL driver, or if it works.</summary>
    public static string? OfOpenClStart()
    {
        const CLError NoPlatform = (CLError)(-1001);
        CLError error = CLAPI.CurrentAPI.IsSupported ? CLAPI.CurrentAPI.GetNumPlatforms(out _) : NoPlatform;
        return error is CLError.CL_SUCCESS or NoPlatform ? null : $"The OpenCL driver does not start: {error}.";
    }

    /// <summary>The compiler's log for a kernel that has failed to load, on one line. It may be empty.</summary>
    public static string OfCompiling(Accelerator accelerator, CompiledKernel kernel)
    {
        string? log = null;
        if (kernel is PTXCompiledKernel ptx &&
            CudaAPI.CurrentAPI.LoadModule(out nint module, ptx.PTXAssembly, out log) == CudaError.CUDA_SUCCESS)
        {
            CudaAPI.CurrentAPI.DestroyModule(module);
        }

        if (kernel is CLCompiledKernel code && accelerator is CLAccelerator openCl &&
            CLKernel.LoadKernel(openCl, code.Name, code.Source, code.CVersion, out nint program, out nint loaded, out log)
                == CLError.CL_SUCCESS)
        {
            CLAPI.CurrentAPI.ReleaseKernel(loaded);
            CLAPI.CurrentAPI.ReleaseProgram(program);
        }

        // ILGPU hands back its whole buffer, past the zero that ends the text.
        return (log ?? "").Split('\0')[0].Trim().ReplaceLineEndings(" | ");
    }
}
