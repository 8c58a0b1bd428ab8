using System.Runtime.InteropServices;

namespace AesX.Vaes;

internal enum Routine
{
    EncryptEcb,
    DecryptEcb,
    DecryptCbc,
    Ctr32,
    Ctr32LittleEndian,
    EncryptXts,
    DecryptXts,
    Gcm,
}

/// <summary>A routine's only argument. Its fields are public values, and whatever they point to is secret.</summary>
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct RoutineCall
{
    public const int FirstKeyAt = 0, LastKeyAt = 8, SourceAt = 16, DestinationAt = 24, LengthAt = 32, ChainAt = 40;
    public const int TableAt = 48, HashAt = 56, HashedAt = 64, SavedRegistersAt = 80;

    [FieldOffset(FirstKeyAt)]
    public byte* FirstKey;

    /// <summary>An even number of rounds further on, and at least ten.</summary>
    [FieldOffset(LastKeyAt)]
    public byte* LastKey;

    [FieldOffset(SourceAt)]
    public byte* Source;

    [FieldOffset(DestinationAt)]
    public byte* Destination;

    /// <summary>In bytes: whole batches, and at least one.</summary>
    [FieldOffset(LengthAt)]
    public nint Length;

    /// <summary>The counter, the IV or the group of tweaks. The routine leaves the next one there.</summary>
    [FieldOffset(ChainAt)]
    public byte* Chain;

    /// <summary>GCM's powers of H, or two batches of room for XTS, which clears it.</summary>
    [FieldOffset(TableAt)]
    public byte* Table;

    /// <summary>GHASH's state.</summary>
    [FieldOffset(HashAt)]
    public byte* Hash;

    /// <summary>What GHASH reads: the source, or the destination a batch behind.</summary>
    [FieldOffset(HashedAt)]
    public byte* Hashed;

    /// <summary>Windows has xmm6 to xmm15 kept. They wait here, because code without unwind data must not move the stack pointer.</summary>
    [FieldOffset(SavedRegistersAt)]
    public fixed byte SavedRegisters[10 * 16];
}
