using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>One mode's key material. A new value holds only its engine, and <see cref="Expand"/> makes it a key.</summary>
internal unsafe interface IKeyState
{
    string Backend { get; }

    /// <summary>The bytes of memory that a key of this length needs.</summary>
    int GetSize(int keySize);

    /// <summary>Fills the memory, which starts on a cache line, and keeps pointers into it.</summary>
    void Expand(ReadOnlySpan<byte> key, byte* memory);
}

/// <summary>A mode's key material in <see cref="KeyMemory"/>, which can be reached only through a lease.</summary>
[UsedByPackages]
internal sealed unsafe class ExpandedKey<TState> : KeyMemory
    where TState : struct, IKeyState
{
    private readonly TState _state;

    /// <param name="initializer">A state that has not been expanded.</param>
    /// <param name="key">Its length is already known to suit the mode.</param>
    public ExpandedKey(TState initializer, ReadOnlySpan<byte> key)
        : base(initializer.GetSize(key.Length))
    {
        initializer.Expand(key, Start);
        _state = initializer;
        GC.KeepAlive(this);
    }

    /// <summary>The back end's name, which needs no lease because it is no secret.</summary>
    public string Backend => _state.Backend;

    /// <summary>Keeps the key intact until the lease is disposed.</summary>
    /// <param name="owner">The public object to name if the key has been disposed.</param>
    [MethodImpl(Jit.Inline)]
    public Lease Acquire(object owner) => new(this, ref TakeSeat(owner));

    /// <summary>A lease for a call that changes a message's state. No two of these exist at the same time.</summary>
    /// <param name="owner">The public object to name if the key has been disposed, or is in use.</param>
    /// <exception cref="InvalidOperationException">Another call is running.</exception>
    [MethodImpl(Jit.Inline)]
    public Lease AcquireExclusive(object owner) => new(this, ref TakeOwnSeat(owner));

    /// <summary>Dispose it exactly once, and do not copy it.</summary>
    internal readonly ref struct Lease(ExpandedKey<TState> key, ref int seat)
    {
        private readonly ref int _seat = ref seat;

        public ref readonly TState State => ref key._state;

        [MethodImpl(Jit.Inline)]
        public void Dispose()
        {
            Bytes.ClearSpills();
            key.LeaveSeat(ref _seat);
        }
    }
}
