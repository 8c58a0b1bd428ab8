using System.Diagnostics;

namespace AesX.Benchmarks.Tests;

/// <summary>The real program, which the build copies beside the tests.</summary>
internal static class BenchmarkProgram
{
    public static ProcessStartInfo Describe(params string[] arguments)
    {
        string name = OperatingSystem.IsWindows() ? "AesX.Benchmarks.exe" : "AesX.Benchmarks";
        var start = new ProcessStartInfo(Path.Combine(AppContext.BaseDirectory, name), arguments);
        start.Environment["DOTNET_ROOT"] = Child.DotnetRoot;
        return start;
    }
}
