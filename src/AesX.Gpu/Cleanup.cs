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
            catch (ILGPU.Runtime.AcceleratorException)
            {
            }
        }
    }
}
