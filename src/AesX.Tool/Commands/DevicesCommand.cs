using System.CommandLine;
using System.Runtime.InteropServices;
using AesX.Gpu;
using AesX.Hazmat;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Vaes;

namespace AesX.Tool.Commands;

internal static class DevicesCommand
{
    public static Command Create()
    {
        var command = new Command("devices", "Show which AES code runs on this processor, and list the GPUs.");
        command.AddOptions(CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(_ =>
        {
            ShowProcessor(StandardStreams.Text);
            ShowGpus(StandardStreams.Text);
        });
        return command;
    }

    private static void ShowProcessor(TextWriter output)
    {
        using BlockCipher aes = BlockCipher.CreateAes(new byte[32]), aes512 = BlockCipher.CreateAes512(new byte[32]);
        using var gcm = new GcmCipher(new byte[32]);
        output.WriteLine($"CPU: {RuntimeInformation.ProcessArchitecture}, {Environment.ProcessorCount} threads");
        output.WriteLine($"  AES:     {aes.Backend}");
        output.WriteLine($"  AES-512: {aes512.Backend}");
        output.WriteLine($"  AES-GCM: {gcm.Backend}");
        output.WriteLine($"  VAES:    {(VaesBackend.TryEnable(out string? reason) ? "in use" : $"not in use. {reason}")}");
    }

    private static void ShowGpus(TextWriter output)
    {
        if (GpuDevice.DriverProblem is { } failure)
        {
            output.WriteLine($"GPU: {failure}");
        }
        else if (GpuDevice.All.Count == 0)
        {
            output.WriteLine("GPU: none; no CUDA or OpenCL driver reports a device");
        }

        foreach (GpuDevice device in GpuDevice.All)
        {
            string remark = device.Problem is { } problem ? $"; unusable: {problem}" : device == GpuDevice.All[0] ? "; used by --device gpu" : "";
            output.WriteLine($"GPU: {device}{remark}");
        }
    }
}
