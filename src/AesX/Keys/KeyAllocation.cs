using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>
/// The native memory of one key, with a finalizer that disposes the key if its user did not. Making such an object takes
/// longer than encrypting a short message, so each thread keeps its last allocation, cleared, for its next key.
/// </summary>
internal sealed unsafe class KeyAllocation : CriticalFinalizerObject
{
    [ThreadStatic]
    private static KeyAllocation? t_spare;

    private readonly void* _memory;
    private readonly int _capacity;

    // The collector empties this when it queues the finalizer. Another object's finalizer can still release the
    // allocation after that. It must then not go to a new key, which the queued finalizer would dispose.
    private GCHandle _whileReachable;

    private IDisposable? _owner;

    private KeyAllocation(int capacity)
    {
        _capacity = capacity;
        _whileReachable = GCHandle.Alloc(this, GCHandleType.Weak);
        _memory = NativeMemory.Alloc((nuint)(Bytes.RoundUp(capacity) + Bytes.CacheLine));
        MemoryPressure.Change(capacity);
    }

    ~KeyAllocation()
    {
        if (_owner is { } owner)
        {
            owner.Dispose();
            MemoryPressure.CountFinalizedKey();
        }
        else
        {
            Free();
        }
    }

    /// <summary>The first byte, at the start of a cache line.</summary>
    public byte* Start => Bytes.AlignUp((byte*)_memory);

    /// <param name="owner">It calls <see cref="ClearAndRelease"/> exactly once, after it has been disposed.</param>
    /// <param name="size">In bytes.</param>
    public static KeyAllocation Take(IDisposable owner, int size)
    {
        ref KeyAllocation? spare = ref t_spare;
        KeyAllocation? taken = spare;
        if (taken?._capacity >= size)
        {
            spare = null;
        }
        else
        {
            taken = new KeyAllocation(size);
        }

        taken._owner = owner;
        return taken;
    }

    public void ClearAndRelease(int size)
    {
        Debug.Assert(_owner is not null && size <= _capacity, "The allocation was taken for this size.");
        Bytes.ClearLines(Start, Bytes.RoundUp(size));
        if (_whileReachable.Target is null)
        {
            // The owner stays, so that the finalizer does not free the memory again.
            Free();
            return;
        }

        _owner = null;
        ref KeyAllocation? spare = ref t_spare;
        spare?.Free();
        spare = this;
    }

    [SuppressMessage("Usage", "CA1816", Justification = "The owner is what gets disposed.")]
    private void Free()
    {
        GC.SuppressFinalize(this);
        NativeMemory.Free(_memory);
        MemoryPressure.Change(-_capacity);
        if (_whileReachable.IsAllocated)
        {
            _whileReachable.Free();
        }
    }
}
