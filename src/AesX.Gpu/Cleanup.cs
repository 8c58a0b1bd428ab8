using System.Runtime.CompilerServices;
using ILGPU.Runtime;
using ILGPU.Util;

namespace AesX.Gpu;

internal static class Cleanup
{
    /// <summary>After a fault a driver refuses every call, even to free something. The remaining steps must still run.</summary>
    public static void Attempt(params ReadOnlySpan<Action> steps)
    {
        foreach (Action step in steps)
        {
            try
            {
                step();
            }
            catch (AcceleratorException)
            {
            }
        }
    }

    /// <summary>Dispose would stop at the first object that the driver refuses to free, and leak the context. The finalizer's path goes on.</summary>
    public static void Close(Accelerator accelerator) => Attempt(() => DisposeDriver(accelerator, disposing: false));

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern void DisposeDriver(DisposeBase target, bool disposing);
}
