namespace AesX.Gpu;

/// <summary>Where a <see cref="GpuCtr"/> does its work.</summary>
public enum GpuMode
{
    /// <summary>On the device.</summary>
    Gpu,

    /// <summary>The device and the CPU's threads take pieces from one queue, each as fast as it can.</summary>
    Hybrid,

    /// <summary>
    /// On the CPU, until one kind of call has kept it busy for two seconds. Then the two take turns, and
    /// the faster of them keeps that kind of call. It needs no device, and with AES instructions may never use one.
    /// </summary>
    Auto,
}
