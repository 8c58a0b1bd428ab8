using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>
/// The seats of calls on keys that threads share; <see cref="KeyMemory"/> explains them. Each has its own cache lines,
/// and holds the ticket of the key in use, or zero.
/// </summary>
internal sealed unsafe class SeatTable
{
    private const int IndexBits = 8, Count = 1 << IndexBits;

    // Two lines, because Intel's processors fetch them in pairs.
    private const int Spacing = 2 * Bytes.CacheLine / sizeof(int);

    // The first stretch stays empty: it shares a line with the array's length.
    private readonly int[] _seats = new int[(Count + 1) * Spacing];

    // Needed only while more calls are running than a table has seats.
    private SeatTable? _next;

    public static SeatTable First { get; } = new();

    /// <summary>The seat that this thread tries first. Another thread may have the same, which only costs time.</summary>
    [MethodImpl(Jit.Inline)]
    public ref int GetThreadsSeat() => ref Seat(GetThreadsIndex());

    public ref int TakeAny(int ticket)
    {
        for (int tried = 0, first = GetThreadsIndex(); tried < Count; tried++)
        {
            ref int seat = ref Seat((first + tried) % Count);
            if (Volatile.Read(ref seat) == 0 && Interlocked.CompareExchange(ref seat, ticket, 0) == 0)
            {
                return ref seat;
            }
        }

        return ref LazyInitializer.EnsureInitialized(ref _next, () => new()).TakeAny(ticket);
    }

    public bool Holds(int ticket)
    {
        for (int index = 0; index < Count; index++)
        {
            if (Volatile.Read(ref Seat(index)) == ticket)
            {
                return true;
            }
        }

        return Volatile.Read(ref _next)?.Holds(ticket) == true;
    }

    // A hash of the stack's address tells threads apart, and costs less than a thread-static field. The address is a
    // parameter's, because the program that this is inlined into would zero a local: see AeadMessage for the harm.
    [MethodImpl(Jit.Inline)]
    private static int GetThreadsIndex(byte onStack = 0)
    {
        const uint GoldenRatio = 0x9E3779B9;
        const int BitsWithinAStack = 16;
        return (int)((uint)((nuint)(&onStack) >> BitsWithinAStack) * GoldenRatio >> (32 - IndexBits));
    }

    [MethodImpl(Jit.Inline)]
    private ref int Seat(int index) => ref _seats[(index + 1) * Spacing];
}
