using System.Runtime.InteropServices;

namespace AesX.Tests.Vaes;

/// <summary>Has Linux on x64 refuse one protection for pages that are not a library's, as a hardened service's seccomp filter does.</summary>
internal static unsafe partial class ExecuteFilter
{
    public const uint ReadAndExecute = 5, WriteAndExecute = 7;

    private const int SetNoNewPrivileges = 38, SetSeccomp = 22, FilterMode = 2;
    private const ushort Load = 0x20, IfEqual = 0x15, IfSet = 0x45, Return = 0x06;
    private const uint CallNumberAt = 0, ProtectionAt = 32, FlagsAt = 40, Anonymous = 0x20, MMap = 9, MProtect = 10, NotPermitted = 0x50001, Allow = 0x7FFF0000;

    /// <summary>A filter cannot be removed, but it binds only the thread that sets it.</summary>
    public static void RunOnFilteredThread(uint refused, Action action) => Task.Factory.StartNew(
        () =>
        {
            Install(refused);
            action();
        },
        CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default).GetAwaiter().GetResult();

    private static void Install(uint refused)
    {
        Step[] steps =
        [
            new(Load, CallNumberAt), new(IfEqual, MProtect, skip: 3), new(IfEqual, MMap, elseSkip: 5), new(Load, FlagsAt), new(IfSet, Anonymous, elseSkip: 3),
            new(Load, ProtectionAt), new(IfEqual, refused, elseSkip: 1), new(Return, NotPermitted), new(Return, Allow),
        ];
        fixed (Step* first = steps)
        {
            nint* program = stackalloc nint[] { steps.Length, (nint)first };
            Assert.Equal((0, 0), (Control(SetNoNewPrivileges, 1, 0, 0, 0), Control(SetSeccomp, FilterMode, (nint)program, 0, 0)));
        }
    }

    [LibraryImport("libc", EntryPoint = "prctl")]
    private static partial int Control(int option, nint first, nint second, nint third, nint fourth);

    /// <summary>A <c>sock_filter</c>.</summary>
    private readonly struct Step(ushort operation, uint value, byte skip = 0, byte elseSkip = 0)
    {
        public readonly ulong Bits = operation | ((ulong)skip << 16) | ((ulong)elseSkip << 24) | ((ulong)value << 32);
    }
}
