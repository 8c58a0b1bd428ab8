using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>CMAC, as NIST SP 800-38B defines it. All of this is secret, and lives beside the key.</summary>
[StructLayout(LayoutKind.Sequential)]
internal unsafe struct CmacState
{
    private const int Block = BlockSizes.Aes;

    private Vector128<byte> _wholeSubkey, _paddedSubkey, _chain;

    /// <summary>Up to a whole block, which is held back because the last one is special.</summary>
    private Vector128<byte> _pending;
    private int _pendingLength;

    /// <summary>The subkey for a last block that is whole.</summary>
    [MethodImpl(Jit.Root)]
    public static void PrepareFirstSubkey(ModeEngine engine, in KeySchedule keys, byte* subkey)
    {
        Bytes.Clear(subkey, Block);
        engine.EncryptEcb(keys, subkey, subkey, Block);
        Double(subkey);
    }

    [MethodImpl(Jit.Root)]
    public static void Prepare(ModeEngine engine, in KeySchedule keys, CmacState* state)
    {
        byte* subkey = (byte*)&state->_pending;
        PrepareFirstSubkey(engine, keys, subkey);
        state->_wholeSubkey = state->_pending;
        Double(subkey);
        state->_paddedSubkey = state->_pending;
        (state->_chain, state->_pending, state->_pendingLength) = (default, default, 0);
    }

    [MethodImpl(Jit.Root)]
    public static void Append(ModeEngine engine, in KeySchedule keys, CmacState* state, byte* data, int length)
    {
        // Read once, so that even threads which race cannot take it past the block.
        int pending = Volatile.Read(ref state->_pendingLength), taken = Math.Min(length, Block - pending);
        Bytes.Copy(data, (byte*)&state->_pending + pending, taken);
        if (taken == length)
        {
            state->_pendingLength = pending + taken;
            return;
        }

        int whole = (length - taken - 1) & -Block, rest = length - taken - whole;
        Absorb(engine, keys, state, (byte*)&state->_pending, Block);
        Absorb(engine, keys, state, data + taken, whole);
        Bytes.Copy(data + taken + whole, (byte*)&state->_pending, rest);
        state->_pendingLength = rest;
    }

    /// <summary>Leaves the state ready for another message.</summary>
    [MethodImpl(Jit.Root)]
    public static void Finish(ModeEngine engine, in KeySchedule keys, CmacState* state, byte* mac)
    {
        int pending = Volatile.Read(ref state->_pendingLength);
        byte* last = (byte*)&state->_pending;
        if (pending < Block)
        {
            Bytes.Clear(last + pending, Block - pending);
            last[pending] = 0x80;
        }

        state->_pending ^= state->_chain ^ (pending < Block ? state->_paddedSubkey : state->_wholeSubkey);
        engine.EncryptEcb(keys, last, mac, Block);
        (state->_chain, state->_pending, state->_pendingLength) = (default, default, 0);
    }

    // CBC encryption, of which only the last block is kept.
    [MethodImpl(Jit.Root)]
    private static void Absorb(ModeEngine engine, in KeySchedule keys, CmacState* state, byte* data, int length)
    {
        byte* discarded = stackalloc byte[Scratch.Size];
        for (int done = 0, run; done < length; done += run)
        {
            run = Math.Min(length - done, Scratch.Size);
            engine.EncryptCbc(keys, (byte*)&state->_chain, data + done, discarded, run);
            state->_chain = Vector128.Load(discarded + run - Block);
        }

        Bytes.Clear(discarded, Math.Min(length, Scratch.Size));
    }

    [MethodImpl(Jit.Inline)]
    private static void Double(byte* element)
    {
        ulong high = BinaryPrimitives.ReadUInt64BigEndian(new(element, 8)), low = BinaryPrimitives.ReadUInt64BigEndian(new(element + 8, 8));
        BinaryPrimitives.WriteUInt64BigEndian(new(element, 8), (high << 1) | (low >> 63));
        BinaryPrimitives.WriteUInt64BigEndian(new(element + 8, 8), (low << 1) ^ ((ulong)((long)high >> 63) & 0x87));
    }
}
