using System.Runtime.CompilerServices;
using System.Security.Cryptography;

namespace AesX;

/// <summary>The system's random bytes, drawn in batches for each thread because a call costs more than a short message.</summary>
internal static class RandomNonces
{
    private const int BatchSize = 1536;

    // A batch lasts a millisecond, so that clones of a suspended machine are unlikely to go on from the same one.
    [ThreadStatic]
    private static Supply t_supply;

    public static void Fill(Span<byte> nonce)
    {
        ref Supply supply = ref t_supply;
        long now = DateTime.UtcNow.Ticks / TimeSpan.TicksPerMillisecond;
        if (supply.Left < nonce.Length || supply.DrawnAt != now)
        {
            // The first nonce of a millisecond is drawn alone, so a thread that seldom seals wastes no batch.
            int count = supply.DrawnAt == now ? BatchSize : nonce.Length;
            supply.Left = 0;
            RandomNumberGenerator.Fill(supply.Bytes[..count]);
            (supply.Left, supply.DrawnAt) = (count, now);
        }

        supply.Left -= nonce.Length;
        supply.Bytes[supply.Left..][..nonce.Length].CopyTo(nonce);
    }

    private struct Supply
    {
        public long DrawnAt;
        public int Left;
        public Storage Bytes;
    }

    [InlineArray(BatchSize)]
    private struct Storage
    {
        private byte _first;
    }
}
