namespace AesX.Gpu;

/// <summary>There is no usable device, or it has failed. The call that throws it has not touched its data.</summary>
public sealed class GpuException : Exception
{
    /// <summary>Creates one with a message, and the driver's own exception if there is one.</summary>
    public GpuException(string message, Exception? innerException = null)
        : base(message, innerException)
    {
    }

    /// <summary>ILGPU has no common exception type, so callers catch everything and pass it here.</summary>
    internal static GpuException Because(string what, Exception cause, string wayOut = "")
    {
        string detail = cause.GetBaseException() is ILGPU.Runtime.OpenCL.CLException openCl ? openCl.Error.ToString() : cause.GetBaseException().Message;
        return cause as GpuException ?? new GpuException($"{what}: {detail.TrimEnd('.')}. {wayOut}".TrimEnd(), cause);
    }
}
