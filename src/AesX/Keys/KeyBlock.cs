using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>
/// The native memory of one key, which disposes that key if it is collected first. Allocating memory and an object with a
/// finalizer takes longer than a short message under a new key, so each thread keeps its last block, cleared, for the next.
/// </summary>
internal sealed unsafe class KeyBlock : CriticalFinalizerObject
{
    [ThreadStatic]
    private static KeyBlock? t_spare;

    private readonly void* _allocation;
    private readonly int _capacity;

    // The collector empties this when it queues the finalizer. Another object's finalizer can still release the block
    // after that, and then it must not go to a new key, which the queued finalizer would dispose.
    private GCHandle _whileReachable;

    private IDisposable? _owner;

    private KeyBlock(int capacity)
    {
        _capacity = capacity;
        _whileReachable = GCHandle.Alloc(this, GCHandleType.Weak);
        _allocation = NativeMemory.Alloc((nuint)(Bytes.RoundUp(capacity) + Bytes.CacheLine));
        MemoryPressure.Change(capacity);
    }

    ~KeyBlock()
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

    /// <summary>On a cache line.</summary>
    public byte* Start => Bytes.AlignUp((byte*)_allocation);

    /// <param name="owner">It calls <see cref="ClearAndRelease"/> exactly once, after it has been disposed.</param>
    /// <param name="size">In bytes.</param>
    public static KeyBlock Take(IDisposable owner, int size)
    {
        ref KeyBlock? spare = ref t_spare;
        KeyBlock? block = spare;
        if (block?._capacity >= size)
        {
            spare = null;
        }
        else
        {
            block = new KeyBlock(size);
        }

        block._owner = owner;
        return block;
    }

    public void ClearAndRelease(int size)
    {
        Debug.Assert(_owner is not null && size <= _capacity, "The block was taken for this size.");
        Bytes.ClearLines(Start, Bytes.RoundUp(size));
        if (_whileReachable.Target is null)
        {
            // The owner stays, so that the finalizer does not free the block again.
            Free();
            return;
        }

        _owner = null;
        ref KeyBlock? spare = ref t_spare;
        spare?.Free();
        spare = this;
    }

    [SuppressMessage("Usage", "CA1816", Justification = "The owner is what gets disposed.")]
    private void Free()
    {
        GC.SuppressFinalize(this);
        NativeMemory.Free(_allocation);
        MemoryPressure.Change(-_capacity);
        if (_whileReachable.IsAllocated)
        {
            _whileReachable.Free();
        }
    }
}
