using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends;

/// <summary>Whole sectors of at least one block each, whose tweak counts up as a little-endian number.</summary>
internal readonly unsafe struct XtsJob(
    bool encrypts, UInt128 firstTweak, int sectorSize, byte* source, byte* destination, int length)
{
    public readonly byte* Source = source, Destination = destination;
    public readonly int SectorSize = sectorSize, Length = length;
    public readonly bool Encrypts = encrypts;

    private readonly ulong _low = (ulong)firstTweak, _high = (ulong)(firstTweak >> 64);

    /// <summary>A sector's tweak before its encryption, which is public.</summary>
    [MethodImpl(Jit.Inline)]
    public Vector128<byte> GetTweak(int sector)
    {
        ulong low = _low + (uint)sector;
        return Vector128.Create(low, low < _low ? _high + 1 : _high).AsByte();
    }
}
