using System.Collections.Concurrent;
using ILGPU.Runtime.CPU;

namespace AesX.Gpu.Tests.Support;

/// <summary>ILGPU's emulator and every usable device, by name. What is opened stays open, because compiling is slow.</summary>
internal static class Devices
{
    public const string EmulatorName = "emulator";

    /// <summary>Small, so that short inputs take many pieces.</summary>
    public const int BufferSize = 8192;

    private static readonly Dictionary<string, GpuDevice> ByName = new(
    [
        new(EmulatorName, new GpuDevice(Emulator)),
        .. GpuDevice.All.Where(device => device.Problem is null).Select((device, index) => KeyValuePair.Create($"{device.AcceleratorType}-{index}", device)),
    ]);

    private static readonly ConcurrentDictionary<string, Lazy<object>> Opened = [];

    public static CPUDevice Emulator => new(numThreadsPerWarp: 2, numWarpsPerMultiprocessor: 2, numMultiprocessors: 1);

    public static TheoryData<string> All => [.. ByName.Keys];

    public static MatrixTheoryData<string, string> WithEveryCipher => new(ByName.Keys, TestCipher.Names);

    /// <summary>For behaviour that the key size cannot change.</summary>
    public static MatrixTheoryData<string, string> WithBothBlockSizes => new(ByName.Keys, ["16/16", "64/16"]);

    public static MatrixTheoryData<string, GpuMode> WithEveryMode => new(ByName.Keys, Enum.GetValues<GpuMode>());

    /// <summary>The best device that has a driver. The emulator is too slow for gigabytes, and keeps arguments on the heap.</summary>
    public static string Real
    {
        get
        {
            Prerequisite.Require(ByName.Count > 1, "a CUDA or OpenCL device");
            return ByName.Keys.ElementAt(1);
        }
    }

    public static GpuDevice Get(string name) => ByName[name];

    public static Accelerator Accelerator(string name) => Open($"accelerator {name}", () => Get(name).CreateAccelerator());

    public static DeviceCtr DeviceCtr(string name) => Open($"device {name}", () => new DeviceCtr(Accelerator(name)));

    /// <summary>Its <see cref="GpuMode.Auto"/> wants the device for any input whose length is known.</summary>
    public static GpuCtr CreateGpuCtr(GpuDevice device, GpuMode mode = GpuMode.Gpu, int bufferSize = BufferSize) =>
        new(mode, bufferSize, device, autoThreshold: 1);

    private static T Open<T>(string key, Func<T> create)
        where T : notnull => (T)Opened.GetOrAdd(key, _ => new Lazy<object>(() => create())).Value;
}
