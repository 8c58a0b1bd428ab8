using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>
/// The system's random bytes, drawn in batches for each thread because a call costs as much as 100 short messages.
/// </summary>
[UsedByPackages]
internal static class RandomNonces
{
    /// <summary>Past this size, the cost of the call is small beside that of the bytes.</summary>
    private const int LargestBatch = 12 * 1024;

    private const int Growth = 32;

    // A batch lasts a millisecond, so that clones of a suspended machine are unlikely to go on from the same one.
    [ThreadStatic]
    private static Supply t_supply;

    /// <param name="nonce">From 8 to 24 bytes.</param>
    [MethodImpl(Jit.Inline)]
    public static void Fill(Span<byte> nonce)
    {
        ref Supply supply = ref t_supply;
        long ticks = DateTime.UtcNow.Ticks;

        // The comparison is unsigned, so a clock that was set back also ends the batch.
        if (supply.Left < nonce.Length || (ulong)(ticks - supply.StartedAt) >= TimeSpan.TicksPerMillisecond)
        {
            Draw(ref supply, nonce.Length, ticks);
        }

        supply.Left -= nonce.Length;
        ReadOnlySpan<byte> drawn = ((Span<byte>)supply.Bytes).Slice(supply.Left, nonce.Length);

        // XOR in the clock, so that restored snapshots that share this batch get different nonces. They stay as random.
        MemoryMarshal.Write(nonce, MemoryMarshal.Read<long>(drawn) ^ ticks);
        CopyRest(drawn[sizeof(long)..], nonce[sizeof(long)..]);
    }

    /// <summary>
    /// The first nonce of a millisecond is drawn alone, and the batches grow from there. So a thread that seldom seals
    /// draws few bytes that it will not use.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Draw(ref Supply supply, int nonceLength, long ticks)
    {
        bool isCurrent = (ulong)(ticks - supply.StartedAt) < TimeSpan.TicksPerMillisecond;
        int count = isCurrent ? Math.Clamp(Growth * supply.LastCount, nonceLength, LargestBatch) : nonceLength;
        supply.Left = 0;
        SystemRandom.Fill(supply.Bytes[..count]);
        (supply.Left, supply.LastCount, supply.StartedAt) = (count, count, isCurrent ? supply.StartedAt : ticks);
    }

    /// <summary>The usual lengths are constants here, so that the JIT copies them with no call.</summary>
    [MethodImpl(Jit.Inline)]
    private static void CopyRest(ReadOnlySpan<byte> from, Span<byte> to)
    {
        if (from.Length == 4)
        {
            from[..4].CopyTo(to);
        }
        else if (from.Length == 16)
        {
            from[..16].CopyTo(to);
        }
        else
        {
            from.CopyTo(to);
        }
    }

    private struct Supply
    {
        public long StartedAt;
        public int Left, LastCount;
        public Storage Bytes;
    }

    [InlineArray(LargestBatch)]
    private struct Storage
    {
        private byte _first;
    }
}
