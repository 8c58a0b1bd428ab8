using System.Diagnostics;
using System.Runtime.InteropServices;

namespace AesX.Benchmarks.Harness;

/// <summary>Starts this program again, because the runtime reads its switches only as it starts. It needs no SDK.</summary>
internal static class SelfProcess
{
    private static string Assembly => typeof(SelfProcess).Assembly.Location;

    public static ProcessStartInfo Describe(ProcessorClass limit, params string[] arguments)
    {
        string program = limit.Host ?? Environment.ProcessPath!;
        var start = new ProcessStartInfo(program, Path.GetFileNameWithoutExtension(program) == "dotnet" ? [Assembly, .. arguments] : arguments);
        foreach (var variable in limit.Variables)
        {
            start.Environment[variable.Key] = variable.Value;
        }

        return start;
    }

    /// <summary>A 32-bit <c>dotnet</c> with this major version of the runtime, if this build is not tied to its own.</summary>
    public static string? Find32BitHost()
    {
        if (!OperatingSystem.IsWindows() || Path.GetDirectoryName(typeof(object).Assembly.Location) == Path.GetDirectoryName(Assembly) || RuntimeInformation.OSArchitecture != Architecture.X64)
        {
            return null;
        }

        string root = Environment.GetEnvironmentVariable("DOTNET_ROOT_X86") ?? Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.ProgramFilesX86), "dotnet");
        string runtimes = Path.Combine(root, "shared", "Microsoft.NETCore.App");
        return Directory.Exists(runtimes) && Directory.EnumerateDirectories(runtimes, $"{Environment.Version.Major}.*").Any() ? Path.Combine(root, "dotnet.exe") : null;
    }
}
