using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>One SIV message's progress. All of it is secret.</summary>
[StructLayout(LayoutKind.Sequential)]
internal struct SivState
{
    public CmacState Mac;

    /// <summary>
    /// The sum is RFC 5297's D: the MACs of the strings so far, each doubled once for every string after it. With zeros on
    /// both sides, one load shifts it by any number of bytes.
    /// </summary>
    public Vector128<byte> ZerosBefore, Sum, ZerosAfter;
}

/// <summary>
/// SIV, as RFC 5297 defines it. The tag is a CMAC of the plaintext, into whose end the strings of associated data have
/// been mixed. It is then the counter for CTR under a second key.
/// </summary>
/// <remarks>Its messages are mostly short fields, so each CMAC's last block is put together in a register.</remarks>
internal static unsafe class Siv<TKernel>
    where TKernel : struct, IBlockKernel
{
    private const int Block = BlockSizes.Aes;

    /// <summary>Makes the state that every message under this key starts from.</summary>
    [MethodImpl(Jit.Root)]
    public static void Prepare(in KeySchedule macKeys, SivState* state)
    {
        *state = default;
        Cmac<TKernel>.Prepare(macKeys, &state->Mac);
        FinishMac(macKeys, state, last: default, Block, (byte*)&state->Sum);
    }

    [MethodImpl(Jit.Root)]
    public static void AddAssociatedData(in KeySchedule macKeys, SivState* state, ReadOnlySpan<byte> data)
    {
        Cmac<TKernel>.Double((byte*)&state->Sum);
        fixed (byte* start = data)
        {
            int body = Math.Max(0, data.Length - 1) & -Block, rest = data.Length - body;
            CbcMac<TKernel>.Absorb(macKeys, &state->Mac.Chain, start, body);
            FinishMac(macKeys, state, Load(start + body, rest), rest, (byte*)&state->Mac.Chain);
        }

        state->Sum ^= state->Mac.Chain;
        state->Mac.Chain = default;
    }

    /// <summary>
    /// Writes the output and the tag that it should have. Checking that is left to the caller. In decryption,
    /// <paramref name="tag"/> holds the received one at first, because the key stream depends on it.
    /// </summary>
    [MethodImpl(Jit.Root)]
    public static void Transform(
        in KeySchedule macKeys, in KeySchedule ctrKeys, SivState* state, in AeadMessage message, byte* tag)
    {
        // The body is the whole blocks that the sum is not mixed into.
        int length = message.Length, body = Math.Max(0, length - Block) & -Block;
        Vector128<byte> counter;
        byte* source = message.Input, destination = message.Output;
        if (message.Encrypts)
        {
            CbcMac<TKernel>.Absorb(macKeys, &state->Mac.Chain, source, body);
            FinishTag(macKeys, state, source + body, length - body, tag);
            counter = ToCounter(Vector128.Load(tag));
            Ctr<TKernel>.Transform32(ctrKeys, (byte*)&counter, source, destination, length);
            return;
        }

        counter = ToCounter(Vector128.Load(tag));
        if (body > 0)
        {
            var run = new CtrMacRun(encrypts: false, (byte*)&state->Mac.Chain, (byte*)&counter, source, destination, body);
            CbcMac<TKernel>.AbsorbWithCtr(ctrKeys, macKeys, run);
        }

        Ctr<TKernel>.Transform32(ctrKeys, (byte*)&counter, source + body, destination + body, length - body);
        FinishTag(macKeys, state, destination + body, length - body, tag);
    }

    /// <summary>
    /// Takes the plaintext's last 0 to 31 bytes, and adds the sum to the last 16 of them. Fewer are padded first, and the
    /// sum is then doubled.
    /// </summary>
    [MethodImpl(Jit.Root)]
    private static void FinishTag(in KeySchedule macKeys, SivState* state, byte* rest, int length, byte* tag)
    {
        byte* sum = (byte*)&state->Sum;
        int beyond = length - Block;
        if (beyond > 0)
        {
            state->Mac.Chain ^= Vector128.Load(rest) ^ Vector128.Load(sum - beyond);
            TKernel.Encrypt(macKeys, (byte*)&state->Mac.Chain, (byte*)&state->Mac.Chain, 1);
            FinishMac(macKeys, state, Load(rest + Block, beyond) ^ Vector128.Load(sum + Block - beyond), beyond, tag);
            return;
        }

        if (beyond < 0)
        {
            Cmac<TKernel>.Double(sum);
        }

        FinishMac(macKeys, state, Load(rest, length) ^ Padding(length) ^ state->Sum, Block, tag);
    }

    /// <summary>Ends a CMAC with a block that has 0 to 16 bytes, and then zeros.</summary>
    [MethodImpl(Jit.Inline)]
    private static void FinishMac(in KeySchedule macKeys, SivState* state, Vector128<byte> last, int length, byte* mac)
    {
        CmacState* cmac = &state->Mac;
        cmac->Pending = last ^ Padding(length) ^ cmac->Chain ^ (length < Block ? cmac->PaddedSubkey : cmac->WholeSubkey);
        TKernel.Encrypt(macKeys, (byte*)&cmac->Pending, mac, 1);
    }

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> Load(byte* data, int length) =>
        length == 0 ? default : PartialBlock.Load(ref *data, length);

    /// <summary>A one bit after this many bytes, or nothing after a whole block.</summary>
    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> Padding(int length) =>
        (PartialBlock.Mask(length + 1) ^ PartialBlock.Mask(length)) & Vector128.Create((byte)0x80);

    /// <summary>Clears the top bit of the last two 32-bit words, so that no span is long enough to carry out of one.</summary>
    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> ToCounter(Vector128<byte> tag) =>
        (tag.AsUInt32() & Vector128.Create(uint.MaxValue, uint.MaxValue, ~0x80u, ~0x80u)).AsByte();
}
