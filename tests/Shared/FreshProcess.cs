using System.Diagnostics;
using System.Reflection;

namespace AesX.Testing;

/// <summary>For a test that changes its whole process, or needs one that was started otherwise.</summary>
internal static class FreshProcess
{
    private const string Marker = "AESX_TEST_CHILD";

    /// <summary>Whether this is such a process.</summary>
    public static bool IsCurrent => Environment.GetEnvironmentVariable(Marker) is not null;

    /// <summary>Runs the current test again in a process of its own, and there calls <paramref name="test"/>.</summary>
    public static void Run(Action test, params (string Name, string Value)[] variables)
    {
        if (IsCurrent)
        {
            test();
            return;
        }

        string program = Assembly.GetExecutingAssembly().GetName().Name + (OperatingSystem.IsWindows() ? ".exe" : "");
        string method = $"{TestContext.Current.TestClass!.TestClassName}.{TestContext.Current.TestMethod!.MethodName}";
        var start = new ProcessStartInfo(Path.Combine(AppContext.BaseDirectory, program), ["-noColor", "-method", method]);
        foreach ((string name, string value) in variables.Concat([("DOTNET_ROOT", Child.DotnetRoot), (Marker, "1")]))
        {
            start.Environment[name] = value;
        }

        using var child = new Child(start);
        Outcome outcome = child.Finish();
        Assert.True(
            outcome.ExitCode == 0 && outcome.Text.Contains("Total: 1, Errors: 0, Failed: 0, Skipped: 0", StringComparison.Ordinal),
            $"{string.Join(' ', variables)}: {outcome.Text}{outcome.Error}");
    }

    /// <summary>The same, while every thread that the pool may have is blocked.</summary>
    public static void RunWithBlockedPool(Action test) => Run(() =>
    {
        int threads = Math.Max(ThreadPool.ThreadCount, Environment.ProcessorCount);
        var release = new ManualResetEvent(initialState: false);
        Assert.True(ThreadPool.SetMinThreads(1, 1) && ThreadPool.SetMaxThreads(threads, threads));
        for (int blocker = 0; blocker <= threads; blocker++)
        {
            ThreadPool.QueueUserWorkItem(_ => release.WaitOne());
        }

        try
        {
            test();
        }
        finally
        {
            release.Set();
        }
    });
}
