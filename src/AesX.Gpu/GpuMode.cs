namespace AesX.Gpu;

/// <summary>Where a <see cref="GpuCtr"/> does its work.</summary>
public enum GpuMode
{
    /// <summary>On the device.</summary>
    Gpu,

    /// <summary>The device and the CPU's threads take pieces from one queue, each as fast as it can.</summary>
    Hybrid,

    /// <summary>
    /// On a GPU if the processor has no AES instructions and the input is known to have at least 256 MiB. Otherwise, or
    /// if there is no usable GPU, on the CPU.
    /// </summary>
    Auto,
}
