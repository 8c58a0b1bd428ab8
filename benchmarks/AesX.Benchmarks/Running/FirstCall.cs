using System.Diagnostics;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace AesX.Benchmarks.Running;

/// <summary>What a process pays for its first message: loading AesX, compiling it, and mapping any VAES kernels.</summary>
internal static class FirstCall
{
    public const string Name = "first-call", WorkerCommand = "first-call-worker";

    public static int Run(string[] arguments) => Commands.RunWithCount(
        new(Name, "Times the first GcmCipher and Seal of a process, by default and with the VAES kernels turned off."),
        arguments, usualCount: 21, Run);

    /// <summary>Runs in a new process, and prints the milliseconds once it has checked the token and the back end.</summary>
    public static int PrintTime(int bytes)
    {
        var message = Message.Create(new Work(Mode.Gcm), bytes).AsToken();
        if (AppDomain.CurrentDomain.GetAssemblies().Any(assembly => assembly.GetName().Name == "AesX"))
        {
            return Commands.Fail(1, "AesX was loaded before the clock started.");
        }

        long start = Stopwatch.GetTimestamp();
        byte[] token = Seal(message.Key.Span, message.Source.Span);
        TimeSpan time = Stopwatch.GetElapsedTime(start);

        ProcessorClass.Confirm();
        token.AsSpan(..message.Nonce.Length).CopyTo(message.Nonce.Span);
        Oracle.Encrypt(message);
        if (!message.Token.SequenceEqual(token))
        {
            return Commands.Fail(1, "The token is wrong.");
        }

        Console.WriteLine(time.TotalMilliseconds);
        return 0;
    }

    // Compiling this method loads AesX, so it must not become part of its caller.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static byte[] Seal(ReadOnlySpan<byte> key, ReadOnlySpan<byte> plaintext)
    {
        using var cipher = new GcmCipher(key);
        return cipher.Seal(plaintext);
    }

    private static int Run(int count)
    {
        ProcessorClass[] limits = [ProcessorClass.Native, ProcessorClass.WithoutVaesKernels];
        if (limits[1].Missing is { } reason)
        {
            return Commands.Fail(1, reason);
        }

        foreach (int bytes in (int[])[64, 1 << 20])
        {
            List<double>[] times = [[], []];
            for (int turn = 0; turn < 2 * count; turn++)
            {
                if (Measure(limits[turn % 2], bytes) is not { } time)
                {
                    return 1;
                }

                times[turn % 2].Add(time);
            }

            double? usual = Estimate.Of(times[0])?.Value, without = Estimate.Of(times[1])?.Value;
            Console.WriteLine($"first GcmCipher and Seal of {Text.Size(bytes)}: {usual:0.0} ms by default, " +
                $"{without:0.0} ms with the {limits[1].Description}, ratio {usual / without:0.00}");
        }

        return 0;
    }

    /// <summary>Null if the process failed, in which case it has printed why.</summary>
    private static double? Measure(ProcessorClass limit, int bytes)
    {
        ProcessStartInfo start = SelfProcess.Describe(limit, WorkerCommand, $"{bytes}");
        start.RedirectStandardOutput = true;

        // The process would load that OpenSSL before the clock starts, which a user's program does not.
        start.Environment.Remove(OpenSslPeer.Variable);
        using Process child = Process.Start(start)!;
        string answer = child.StandardOutput.ReadToEnd();
        child.WaitForExit();
        return child.ExitCode == 0 ? double.Parse(answer, CultureInfo.InvariantCulture) : null;
    }
}
