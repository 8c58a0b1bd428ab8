// One T-table in shared memory, with a copy in each of the 32 banks: entry x of copy c is at byte 128x + 4c.
// A thread reads only the copy of its own lane, so no two threads of a warp meet in a bank, whatever the data.
// The S-box is a byte of the same entries, which keeps that true of the last round and of AES-512.
//
// Four tables would save the rotations, but their 128 KiB is more than most devices give a group.

using System.Runtime.CompilerServices;
using AesX.Backends.Portable;
using ILGPU;

namespace AesX.Gpu.Kernels;

/// <summary>One thread's view of its group's table.</summary>
internal readonly struct Table
{
    public const int SizeInBytes = Entries * ByteOffset.Stride;

    private const int Entries = 256;
    private const int Banks = ByteOffset.Stride / sizeof(uint);

    private readonly ArrayView<byte> _bytes;
    private readonly int _ownCopy;

    private Table(ArrayView<byte> bytes, int ownCopy)
    {
        _bytes = bytes;
        _ownCopy = ownCopy;
    }

    /// <summary>On the host: for each S-box value s, the column (2s, s, s, 3s).</summary>
    public static uint[] CreateEntries() =>
    [
        .. from input in Enumerable.Range(0, Entries)
           let s = SlicedSbox.SubWord((uint)input) & 0xFF
           select (Word.Double(s) * 0x01000001) ^ (s * 0x01010100),
    ];

    /// <summary>Every thread of the group must call it.</summary>
    public static Table Load(ArrayView<uint> entries)
    {
        ArrayView<uint> words = SharedMemory.Allocate<uint>(Entries * Banks);
        for (int word = Group.IdxX; word < Entries * Banks; word += Group.DimX)
        {
            words[word] = entries[(int)((uint)word / Banks)];
        }

        Group.Barrier();
        return new Table(words.Cast<byte>(), (Group.IdxX & (Banks - 1)) * sizeof(uint));
    }

    /// <summary>What byte <paramref name="row"/> of a column adds to the next state, after SubBytes and MixColumns.</summary>
    public uint Mix(uint column, int row)
    {
        uint entry = Unsafe.As<byte, uint>(ref _bytes[ByteOffset.Of(column, row, _ownCopy)]);
        return row == 0 ? entry : Word.RotateLeft(entry, 8 * row);
    }

    /// <summary>The S-box on one byte of a word.</summary>
    public uint Substitute(uint word, int index) => _bytes[ByteOffset.Of(word, index, _ownCopy) + 1];
}
