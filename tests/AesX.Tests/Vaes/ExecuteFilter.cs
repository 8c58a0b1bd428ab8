using System.Runtime.InteropServices;

namespace AesX.Tests.Vaes;

/// <summary>Has Linux on x64 refuse to make pages read-only and executable, as a hardened service's seccomp filter does.</summary>
internal static unsafe partial class ExecuteFilter
{
    private const int SetNoNewPrivileges = 38, SetSeccomp = 22, FilterMode = 2;
    private const ushort Load = 0x20, SkipUnlessEqual = 0x15, Return = 0x06;
    private const uint CallNumberAt = 0, ThirdArgumentAt = 32, MProtect = 10, ReadAndExecute = 5, NotPermitted = 0x50001, Allow = 0x7FFF0000;

    /// <summary>A filter cannot be removed, but it binds only the thread that sets it.</summary>
    public static void RunOnFilteredThread(Action action) => Task.Factory.StartNew(
        () =>
        {
            Install();
            action();
        },
        CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default).GetAwaiter().GetResult();

    private static void Install()
    {
        Step[] steps = [new(Load, CallNumberAt), new(SkipUnlessEqual, MProtect, 3), new(Load, ThirdArgumentAt), new(SkipUnlessEqual, ReadAndExecute, 1), new(Return, NotPermitted), new(Return, Allow)];
        fixed (Step* first = steps)
        {
            nint* program = stackalloc nint[] { steps.Length, (nint)first };
            Assert.Equal((0, 0), (Control(SetNoNewPrivileges, 1, 0, 0, 0), Control(SetSeccomp, FilterMode, (nint)program, 0, 0)));
        }
    }

    [LibraryImport("libc", EntryPoint = "prctl")]
    private static partial int Control(int option, nint first, nint second, nint third, nint fourth);

    /// <summary>A <c>sock_filter</c>.</summary>
    private readonly struct Step(ushort operation, uint value, byte skip = 0)
    {
        public readonly ulong Bits = operation | ((ulong)skip << 24) | ((ulong)value << 32);
    }
}
