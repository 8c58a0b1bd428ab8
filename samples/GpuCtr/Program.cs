using System.Security.Cryptography;
using AesX.Gpu;
using AesX.Hazmat;
using ILGPU.Runtime;

using var aes = BlockCipher.CreateAes(RandomNumberGenerator.GetBytes(32));
byte[] counter = RandomNumberGenerator.GetBytes(16), plaintext = RandomNumberGenerator.GetBytes(20_000_000), decrypted = new byte[plaintext.Length];
try
{
    GpuDevice device = GpuDevice.GetBest();

    // Encrypt data that is on the device.
    using Accelerator accelerator = device.CreateAccelerator();
    using var buffer = accelerator.Allocate1D(plaintext);
    using var onDevice = new DeviceCtr(accelerator);
    onDevice.Transform(aes, counter, buffer.View, buffer.View);
    byte[] ciphertext = buffer.GetAsArray1D();

    // Decrypt it from the host's memory, with the CPU's help.
    using var hybrid = new GpuCtr(GpuMode.Hybrid, device: device);
    hybrid.Transform(aes, counter, ciphertext, decrypted);

    bool isIntact = decrypted.SequenceEqual(plaintext);
    Console.WriteLine($"{device}: the data came back {(isIntact ? "intact" : "CHANGED")}, {hybrid.BytesOnDevice:N0} bytes of it by way of the device.");
    return isIntact ? 0 : 1;
}
catch (GpuException exception)
{
    Console.Error.WriteLine(exception.Message);
    return 1;
}
