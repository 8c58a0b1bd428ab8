// A call that is running when Dispose comes must finish with the key, so the memory has to know who is using it.
// A reference count would do, but threads that share a cipher would fight over its cache line, and that costs more than
// a short message does.
//
// So a call takes a "seat": an int that it sets from zero with one compare-and-swap, and clears with a plain store.
// A key has one seat of its own. Once two calls have met there, the key gets a ticket number, and from then on each call
// writes that into its thread's seat in the SeatTable. The key itself is then only read.
//
// A call takes its seat and then checks for disposal; Dispose sets its flag and then checks the seats. Both have a full
// fence in between, so at least one sees the other. Whoever last finds every seat free clears the memory.

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>
/// Native memory, where the collector cannot copy a key. It is cleared once it has been disposed or collected, and the
/// last call that was using it has ended.
/// </summary>
internal abstract unsafe class KeyMemory : IDisposable
{
    private const int Taken = 1;

    // Always odd, so that it is not zero even after it wraps. Of two keys with one ticket, one may wait for its finalizer.
    private static int s_lastTicket = 1;

    private readonly int _size;
    private KeyAllocation? _allocation;
    private int _ownSeat;
    private volatile int _ticket;
    private volatile bool _isDisposed;

    protected KeyMemory(int size)
    {
        _size = size;
        _allocation = KeyAllocation.Take(this, size);
    }

    public bool IsCleared => Volatile.Read(ref _allocation) is null;

    /// <summary>For the constructor only.</summary>
    protected byte* Start => _allocation!.Start;

    public void Dispose()
    {
        _isDisposed = true;
        if (!TryClear())
        {
            // Leaving a seat has no fence, so a call may have missed the flag while its store is still on the way.
            // After this barrier, a call that is still seated is sure to see the flag.
            Interlocked.MemoryBarrierProcessWide();
            TryClear();
        }
    }

    public void ThrowIfDisposed(object owner) => ObjectDisposedException.ThrowIf(_isDisposed, owner);

    [MethodImpl(Jit.Inline)]
    protected ref int TakeSeat(object owner)
    {
        int ticket = _ticket;
        ref int seat = ref ticket == 0 ? ref _ownSeat : ref SeatTable.First.GetThreadsSeat();
        if (Interlocked.CompareExchange(ref seat, ticket | Taken, 0) != 0)
        {
            seat = ref TakeAnotherSeat();
        }

        if (_isDisposed)
        {
            Refuse(ref seat, owner);
        }

        return ref seat;
    }

    /// <summary>Takes the key's own seat and no other, so that a second call at the same time is refused.</summary>
    [MethodImpl(Jit.Inline)]
    protected ref int TakeOwnSeat(object owner)
    {
        if (Interlocked.CompareExchange(ref _ownSeat, Taken, 0) != 0)
        {
            RefuseOverlap(owner);
        }

        if (_isDisposed)
        {
            Refuse(ref _ownSeat, owner);
        }

        return ref _ownSeat;
    }

    [MethodImpl(Jit.Inline)]
    protected void LeaveSeat(ref int seat)
    {
        Volatile.Write(ref seat, 0);
        if (_isDisposed)
        {
            TryClear();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ref int TakeAnotherSeat()
    {
        if (_ticket == 0)
        {
            Interlocked.CompareExchange(ref _ticket, Interlocked.Add(ref s_lastTicket, 2), 0);
        }

        return ref SeatTable.First.TakeAny(_ticket);
    }

    [DoesNotReturn]
    private static void RefuseOverlap(object owner) =>
        throw new InvalidOperationException(
            $"Another thread is using this {owner.GetType().Name}. It holds one message's state, so each thread needs its own.");

    [DoesNotReturn]
    private void Refuse(ref int seat, object owner)
    {
        LeaveSeat(ref seat);
        throw new ObjectDisposedException(owner.GetType().FullName);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool TryClear()
    {
        Interlocked.MemoryBarrier();
        if (Volatile.Read(ref _ownSeat) != 0 || (_ticket is not 0 and int ticket && SeatTable.First.Holds(ticket)))
        {
            return false;
        }

        Interlocked.Exchange(ref _allocation, null)?.ClearAndRelease(_size);
        return true;
    }
}
