// GCM on a whole message of up to eight blocks, in one call and in registers. Done in steps, such a message spends most of
// its time in calls and in passing blocks through memory.
//
// The tag's mask goes through the rounds with the key stream. The associated data, the ciphertext and the lengths are each
// multiplied by their own power of H, and reduced once. At this size the number of instructions is what counts. So there is
// no loop over the data: the JIT compiles straight code for each count of blocks and each direction, when it is first used.
//
// Registers: 8 blocks, the mask, 3 for the hash's sum, and 4 for a round key or the hash's temporaries.

using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;

namespace AesX.Backends.Stitched;

/// <typeparam name="TRounds">The cipher's instructions.</typeparam>
/// <typeparam name="T">The vector that the table of powers was made for.</typeparam>
/// <typeparam name="TOps">The hash's instructions for one block.</typeparam>
/// <typeparam name="TDirection"><see cref="Encryption"/> or <see cref="Decryption"/>.</typeparam>
internal static unsafe class ShortGcm<TRounds, T, TOps, TDirection>
    where TRounds : struct, IRoundInstructions
    where T : unmanaged
    where TOps : struct, ICarrylessOps<Vector128<ulong>>
    where TDirection : struct
{
    private const int Block = BlockSizes.Aes;

    /// <summary>
    /// Decryption has its ciphertext from the start, so it hashes while the rounds run. Past this length the registers
    /// would not hold both, and it hashes first.
    /// </summary>
    private const int LongestHashedAmongRounds = 6 * Block;

    /// <summary>The kernel for a message of up to eight blocks.</summary>
    [MethodImpl(Jit.Inline)]
    public static WholeGcmKernel Find(int length) => BlockSizes.CountPadded(length) switch
    {
        0 => new(&Run<Blocks0>),
        1 => new(&Run<Blocks1>),
        2 => new(&Run<Blocks2>),
        3 => new(&Run<Blocks3>),
        4 => new(&Run<Blocks4>),
        5 => new(&Run<Blocks5>),
        6 => new(&Run<Blocks6>),
        7 => new(&Run<Blocks7>),
        _ => new(&Run<Blocks8>),
    };

    [MethodImpl(Jit.Root)]
    private static void Run<TBlocks>(
        in KeySchedule schedule, byte* table, ref byte source, ref byte destination, ref byte nonce, int length, byte* tag,
        ref byte associatedData, int associatedLength)
        where TBlocks : unmanaged
    {
        Debug.Assert(BlockSizes.CountPadded(length) == sizeof(TBlocks) / Block, "It is the kernel for this length.");
        Debug.Assert(schedule.Rounds <= 14, "The key is a standard one.");
        var keys = (Vector128<byte>*)schedule.RoundKeys;
        var pass = new Pass<TBlocks>(table, ref source, ref destination, length, associatedLength);
        pass.Hash.AddPadded(
            MemoryMarshal.CreateReadOnlySpan(ref associatedData, associatedLength), blocksAfter: (sizeof(TBlocks) / Block) + 1);
        Vector128<byte> hash = default;
        if (typeof(TDirection) == typeof(Decryption) && sizeof(TBlocks) > LongestHashedAmongRounds)
        {
            hash = pass.HashSource();
        }

        CounterBlocks<TRounds> stream = default;
        stream.Begin(GcmBlocks.FirstCounter(MemoryMarshal.CreateReadOnlySpan(ref nonce, GcmBlocks.NonceSize)), keys);
        stream.Start(keys);
        if (typeof(TDirection) == typeof(Decryption) && sizeof(TBlocks) <= LongestHashedAmongRounds)
        {
            hash = pass.HashSource();
        }

        stream.Finish(keys, schedule.Rounds);
        pass.WritePair(0 * Block, stream.B0, stream.B1);
        pass.WritePair(2 * Block, stream.B2, stream.B3);
        pass.WritePair(4 * Block, stream.B4, stream.B5);
        pass.WritePair(6 * Block, stream.B6, stream.B7);
        if (typeof(TDirection) == typeof(Encryption))
        {
            pass.HashLengthsIfAlone();
            hash = pass.Hash.Reduce();
        }

        (hash ^ stream.Mask).Store(tag);
    }

    /// <summary>
    /// The way of the data through the key stream and into the hash, two blocks at a time. Every start is a constant, and
    /// a pair that the message does not have is skipped. After an odd number of blocks, the lengths fill the last pair.
    /// </summary>
    private ref struct Pass<TBlocks>
        where TBlocks : unmanaged
    {
        public ShortHash<T, TOps, GhashOrder> Hash;

        private readonly ref byte _source, _destination;
        private readonly int _length, _associatedLength;

        // In decryption, the source's last block, padded.
        private Vector128<byte> _last;

        [MethodImpl(Jit.Inline)]
        public Pass(byte* table, ref byte source, ref byte destination, int length, int associatedLength)
        {
            Hash = new(table);
            _source = ref source;
            _destination = ref destination;
            (_length, _associatedLength) = (length, associatedLength);
        }

        [MethodImpl(Jit.Inline)]
        public void HashLengthsIfAlone()
        {
            if ((sizeof(TBlocks) & Block) == 0)
            {
                Hash.Add(Lengths(), place: 1);
            }
        }

        [MethodImpl(Jit.Inline)]
        public Vector128<byte> HashSource()
        {
            LoadLast();
            HashSourcePair(0 * Block);
            HashSourcePair(2 * Block);
            HashSourcePair(4 * Block);
            HashSourcePair(6 * Block);
            HashLengthsIfAlone();
            return Hash.Reduce();
        }

        [MethodImpl(Jit.Inline)]
        private void LoadLast()
        {
            if (sizeof(TBlocks) >= Block)
            {
                ref byte start = ref Unsafe.Add(ref _source, sizeof(TBlocks) - Block);
                int tail = Tail();
                Vector128<byte> last = tail != 0 ? PartialBlock.Load(ref start, tail) : Vector128.LoadUnsafe(ref start);
                _last = last;
            }
        }

        [MethodImpl(Jit.Inline)]
        private void HashSourcePair(int start)
        {
            if (start + (2 * Block) < sizeof(TBlocks))
            {
                Hash.AddPair(ref Unsafe.Add(ref _source, start), Place(start));
            }
            else if (start + (2 * Block) == sizeof(TBlocks))
            {
                Hash.AddPair(Vector128.LoadUnsafe(ref _source, (nuint)start), _last, Place(start));
            }
            else if (start + Block == sizeof(TBlocks))
            {
                Hash.AddPair(_last, Lengths(), Place(start));
            }
        }

        /// <summary>Encryption hashes the pair too.</summary>
        [MethodImpl(Jit.Inline)]
        public void WritePair(int start, Vector128<byte> firstStream, Vector128<byte> secondStream)
        {
            if (start + Block > sizeof(TBlocks))
            {
                return;
            }

            Vector128<byte> first, second;
            if (start + Block == sizeof(TBlocks))
            {
                (first, second) = (WriteLast(firstStream), Lengths());
            }
            else
            {
                first = Write(start, firstStream);
                second = start + (2 * Block) == sizeof(TBlocks)
                    ? WriteLast(secondStream)
                    : Write(start + Block, secondStream);
            }

            if (typeof(TDirection) == typeof(Encryption))
            {
                Hash.AddPair(first, second, Place(start));
            }
        }

        [MethodImpl(Jit.Inline)]
        private static int Place(int start) => ((sizeof(TBlocks) - start) / Block) + 1;

        [MethodImpl(Jit.Inline)]
        private readonly int Tail() => _length & (Block - 1);

        [MethodImpl(Jit.Inline)]
        private readonly Vector128<byte> Lengths() => GcmBlocks.Lengths((uint)_associatedLength, (uint)_length);

        [MethodImpl(Jit.Inline)]
        private readonly Vector128<byte> Write(int start, Vector128<byte> keyStream)
        {
            Vector128<byte> output = keyStream ^ Vector128.LoadUnsafe(ref _source, (nuint)start);
            output.StoreUnsafe(ref _destination, (nuint)start);
            return output;
        }

        /// <summary>Returns the output padded.</summary>
        [MethodImpl(Jit.Inline)]
        private readonly Vector128<byte> WriteLast(Vector128<byte> keyStream)
        {
            int start = sizeof(TBlocks) - Block, tail = Tail();
            if (tail == 0)
            {
                return Write(start, keyStream);
            }

            Vector128<byte> input = typeof(TDirection) == typeof(Decryption)
                ? _last
                : PartialBlock.Load(ref Unsafe.Add(ref _source, start), tail);
            PartialBlock.Store(input ^ keyStream, ref Unsafe.Add(ref _destination, start), tail);
            return (input ^ keyStream) & PartialBlock.Mask(tail);
        }
    }
}
