using System.CommandLine;
using System.Runtime.InteropServices;
using AesX.Hazmat;
using AesX.Tool.IO;

namespace AesX.Tool.Commands;

internal static class DevicesCommand
{
    public static Command Create()
    {
        var command = new Command("devices", "Show the back ends that this processor gets.") { CommonOptions.Threads, CommonOptions.Quiet };
        command.SetAction(_ =>
        {
            using BlockCipher aes = BlockCipher.CreateAes(new byte[32]), aes512 = BlockCipher.CreateAes512(new byte[32]);
            using var gcm = new GcmCipher(new byte[32]);
            StandardStreams.Text.WriteLine($"CPU: {RuntimeInformation.ProcessArchitecture}, {Environment.ProcessorCount} threads");
            StandardStreams.Text.WriteLine($"  AES:     {aes.Backend}");
            StandardStreams.Text.WriteLine($"  AES-512: {aes512.Backend}");
            StandardStreams.Text.WriteLine($"  AES-GCM: {gcm.Backend}");
        });
        return command;
    }
}
