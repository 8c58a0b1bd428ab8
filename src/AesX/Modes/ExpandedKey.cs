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
    private readonly byte* _extra;
    private readonly int _size;

    // SafeHandle alone would go on granting leases for as long as they overlap.
    private volatile bool _disposed;

    public ExpandedKey(ModeEngine engine, ReadOnlySpan<byte> key, int extraSize = 0)
        : base(invalidHandleValue: 0, ownsHandle: true)
    {
        Engine = engine;
        _size = engine.GetKeyMemorySize(key.Length, extraSize);
        SetHandle((nint)NativeMemory.Alloc((nuint)_size));
        _schedule = engine.ExpandKey(key, (byte*)handle, out _extra);
        GC.KeepAlive(this);
    }

    public ModeEngine Engine { get; }

    public override bool IsInvalid => handle == 0;

    /// <summary>For its maker to fill the extra memory, before anyone else can dispose the key. It is not released.</summary>
    public Lease Unshared => new(this);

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

        /// <summary>The mode's own key material.</summary>
        public byte* Extra => key._extra;

        public void Dispose() => key.DangerousRelease();
    }
}
