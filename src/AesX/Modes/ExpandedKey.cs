using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>
/// A key schedule in native memory, where the collector cannot copy it, with the engine that made it.
/// It is cleared once it has been disposed or collected and the last <see cref="Lease"/> has ended.
/// </summary>
internal sealed unsafe class ExpandedKey : SafeHandle
{
    private readonly KeySchedule _schedule;
    private readonly int _size;

    // SafeHandle alone would go on granting leases for as long as they overlap.
    private volatile bool _disposed;

    public ExpandedKey(ModeEngine engine, ReadOnlySpan<byte> key)
        : base(invalidHandleValue: 0, ownsHandle: true)
    {
        Engine = engine;
        int rounds = KeyExpansion.GetRounds(engine.BlockSize, key.Length);
        int roundKeysSize = (rounds + 1) * engine.BlockSize;
        _size = Bytes.CacheLine + roundKeysSize + Bytes.CacheLine + engine.GetPreparedSize(rounds);
        SetHandle((nint)NativeMemory.Alloc((nuint)_size));
        byte* roundKeys = Bytes.AlignUp((byte*)handle);
        _schedule = new KeySchedule(roundKeys, Bytes.AlignUp(roundKeys + roundKeysSize), rounds);
        engine.ExpandKey(key, _schedule);
        GC.KeepAlive(this);
    }

    public ModeEngine Engine { get; }

    public override bool IsInvalid => handle == 0;

    /// <summary>Keeps the schedule intact until the lease is disposed.</summary>
    /// <param name="owner">The public object to name if the key has been disposed.</param>
    [MethodImpl(Jit.Inline)]
    public Lease Acquire(object owner)
    {
        ObjectDisposedException.ThrowIf(_disposed, owner);
        bool acquired = false;
        DangerousAddRef(ref acquired);
        return new Lease(this);
    }

    protected override void Dispose(bool disposing)
    {
        _disposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        Bytes.Clear((void*)handle, _size);
        NativeMemory.Free((void*)handle);
        return true;
    }

    internal readonly ref struct Lease(ExpandedKey key)
    {
        public ModeEngine Engine => key.Engine;

        public ref readonly KeySchedule Schedule => ref key._schedule;

        public void Dispose() => key.DangerousRelease();
    }
}
