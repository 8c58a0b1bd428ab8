using System.Diagnostics;
using Iced.Intel;

namespace AesX.Generator.Routines;

/// <summary>A vector register, by number.</summary>
internal readonly record struct Vector(int Number)
{
    public AssemblerRegisterXMM Xmm => new(Register.XMM0 + Number);

    public AssemblerRegisterYMM Ymm => new(Register.YMM0 + Number);

    public AssemblerRegisterZMM Zmm => new(Register.ZMM0 + Number);
}

/// <summary>A vector register or a vector in memory.</summary>
internal readonly record struct Operand(Vector Register, AssemblerMemoryOperand? Memory)
{
    public static implicit operator Operand(Vector register) => new(register, null);

    public static implicit operator Operand(AssemblerMemoryOperand memory) => new(default, memory);
}

/// <summary>Iced's assembler, with the vector instructions of one width: VEX on ymm registers, or EVEX on zmm.</summary>
internal sealed class VectorAssembler(int vectorSize) : Assembler(64)
{
    /// <summary>Which half of each lane a carry-less multiplication takes from its operands.</summary>
    public const byte LowHalves = 0x00, HighHalves = 0x11;

    private int _constantsSize;

    public int VectorSize => vectorSize;

    /// <summary>The blocks in a vector.</summary>
    public int Lanes => vectorSize / 16;

    public bool IsWide => vectorSize == 64;

    /// <summary>Constants come before any instruction, which keeps them aligned.</summary>
    public AssemblerMemoryOperand Constant(Func<int, (ulong Low, ulong High)> inLane)
    {
        Label start = CreateLabel();
        Label(ref start);
        for (int lane = 0; lane < Lanes; lane++)
        {
            dq(inLane(lane).Low, inLane(lane).High);
        }

        _constantsSize += vectorSize;
        return AssemblerRegisters.__[start];
    }

    /// <summary>Returns the position of the first instruction.</summary>
    public int AppendTo(MemoryStream image)
    {
        int start = (int)image.Position;
        Assemble(new StreamCodeWriter(image), (ulong)start);
        return start + _constantsSize;
    }

    public void Load(Vector to, AssemblerMemoryOperand from) =>
        EmitLoad(Code.VEX_Vmovdqu_ymm_ymmm256, Code.EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, from);

    /// <summary>Does nothing if the operand is that register already.</summary>
    public void Load(Vector to, Operand from)
    {
        if (from.Memory is { } memory)
        {
            Load(to, memory);
        }
        else
        {
            Debug.Assert(from.Register == to, "No routine copies a register.");
        }
    }

    public void Store(AssemblerMemoryOperand to, Vector from) => AddInstruction(Instruction.Create(
        IsWide ? Code.EVEX_Vmovdqu64_zmmm512_k1z_zmm : Code.VEX_Vmovdqu_ymmm256_ymm, to.ToMemoryOperand(64), Name(from)));

    /// <summary>Comes before the partial loads and stores for data of this length.</summary>
    public void PreparePartial(AssemblerRegister64 length, AssemblerRegister64 spare)
    {
        if (IsWide)
        {
            // One bit for each byte of the last vector. A shift counts modulo 64.
            mov(spare, -1);
            neg(length);
            shrx(spare, spare, length);
            neg(length);
            kmovq(AssemblerRegisters.k1, spare);
        }
    }

    /// <summary>
    /// Loads the last vector of data of this length. Only zmm can be cut to the byte; ymm needs whole blocks.
    /// </summary>
    public void LoadPartial(Vector to, AssemblerMemoryOperand from, AssemblerRegister64 length)
    {
        if (IsWide)
        {
            vmovdqu8(to.Zmm.k1.z, from);
        }
        else
        {
            ChooseByBlocks(length, odd: () => vmovdqu(to.Xmm, from), even: () => Load(to, from));
        }
    }

    public void StorePartial(AssemblerMemoryOperand to, Vector from, AssemblerRegister64 length)
    {
        if (IsWide)
        {
            vmovdqu8(to.k1, from.Zmm);
        }
        else
        {
            ChooseByBlocks(length, odd: () => vmovdqu(to, from.Xmm), even: () => Store(to, from));
        }
    }

    /// <summary>
    /// Places a label where the next instruction may have one already, which Iced does not allow by itself.
    /// </summary>
    public void Mark(ref Label label)
    {
        Label(ref label);
        zero_bytes();
    }

    /// <summary>Loads one block into every lane.</summary>
    public void Broadcast(Vector to, AssemblerMemoryOperand from) =>
        EmitLoad(Code.VEX_Vbroadcasti128_ymm_m128, Code.EVEX_Vbroadcasti32x4_zmm_k1z_m128, to, from);

    public void Xor(Vector to, Vector left, Operand right) =>
        Emit(Code.VEX_Vpxor_ymm_ymm_ymmm256, Code.EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64, to, left, right);

    /// <summary>Adds two more terms to a sum, in one instruction where there is one.</summary>
    public void XorBoth(Vector sum, Vector first, Operand second)
    {
        const int XorOfThree = 0x96;
        if (IsWide)
        {
            Emit(Code.INVALID, Code.EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8, sum, first, second, XorOfThree);
        }
        else
        {
            Xor(sum, sum, first);
            Xor(sum, sum, second);
        }
    }

    public void Add32(Vector to, Vector left, Operand right) =>
        Emit(Code.VEX_Vpaddd_ymm_ymm_ymmm256, Code.EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32, to, left, right);

    /// <summary>Picks bytes within each lane. An index with its top bit set gives zero.</summary>
    public void ShuffleBytes(Vector to, Vector from, Operand indices) =>
        Emit(Code.VEX_Vpshufb_ymm_ymm_ymmm256, Code.EVEX_Vpshufb_zmm_k1z_zmm_zmmm512, to, from, indices);

    /// <summary>Moves each lane's bytes up, and those that fall off the top come in at the bottom.</summary>
    public void RotateBytes(Vector to, Vector from, int bytes) =>
        Emit(Code.VEX_Vpalignr_ymm_ymm_ymmm256_imm8, Code.EVEX_Vpalignr_zmm_k1z_zmm_zmmm512_imm8, to, from, from, 16 - bytes);

    /// <summary>Moves the lanes up by one, and fills the first from a vector whose lanes are all alike.</summary>
    public void ShiftLanes(Vector to, Vector from, Vector first) => Emit(
        Code.VEX_Vperm2i128_ymm_ymm_ymmm256_imm8, Code.EVEX_Valignq_zmm_k1z_zmm_zmmm512b64_imm8,
        to, from, first, IsWide ? 6 : 0x02);

    /// <summary>Leaves the XOR of all lanes in the first, and zero in the others.</summary>
    public void SumLanes(Vector to, Vector from, Vector temporary)
    {
        if (IsWide)
        {
            vextracti64x4(temporary.Ymm, from.Zmm, 1);
            vpxor(to.Ymm, from.Ymm, temporary.Ymm);
            from = to;
        }

        vextracti128(temporary.Xmm, from.Ymm, 1);
        vpxor(to.Xmm, from.Xmm, temporary.Xmm);
    }

    public void MultiplyLowHalves(Vector to, Vector left, Operand right) => Multiply(to, left, right, LowHalves);

    public void MultiplyHighHalves(Vector to, Vector left, Operand right) => Multiply(to, left, right, HighHalves);

    public void Round(bool encrypts, Vector to, Vector state, Vector key) => Emit(
        encrypts ? Code.VEX_Vaesenc_ymm_ymm_ymmm256 : Code.VEX_Vaesdec_ymm_ymm_ymmm256,
        encrypts ? Code.EVEX_Vaesenc_zmm_zmm_zmmm512 : Code.EVEX_Vaesdec_zmm_zmm_zmmm512, to, state, key);

    public void LastRound(bool encrypts, Vector to, Vector state, Vector key) => Emit(
        encrypts ? Code.VEX_Vaesenclast_ymm_ymm_ymmm256 : Code.VEX_Vaesdeclast_ymm_ymm_ymmm256,
        encrypts ? Code.EVEX_Vaesenclast_zmm_zmm_zmmm512 : Code.EVEX_Vaesdeclast_zmm_zmm_zmmm512, to, state, key);

    private void ChooseByBlocks(AssemblerRegister64 length, Action odd, Action even)
    {
        Label isEven = CreateLabel(), done = CreateLabel();
        test(length, 16);
        je(isEven);
        odd();
        jmp(done);
        Label(ref isEven);
        even();
        Mark(ref done);
    }

    private void Multiply(Vector to, Vector left, Operand right, int halves) =>
        Emit(Code.VEX_Vpclmulqdq_ymm_ymm_ymmm256_imm8, Code.EVEX_Vpclmulqdq_zmm_zmm_zmmm512_imm8, to, left, right, halves);

    private void EmitLoad(Code narrow, Code wide, Vector to, AssemblerMemoryOperand from) =>
        AddInstruction(Instruction.Create(IsWide ? wide : narrow, Name(to), from.ToMemoryOperand(64)));

    private void Emit(Code narrow, Code wide, Vector to, Vector left, Operand right, int? immediate = null)
    {
        Code code = IsWide ? wide : narrow;
        AddInstruction((right.Memory, immediate) switch
        {
            ({ } memory, { } value) => Instruction.Create(code, Name(to), Name(left), memory.ToMemoryOperand(64), value),
            ({ } memory, null) => Instruction.Create(code, Name(to), Name(left), memory.ToMemoryOperand(64)),
            (null, { } value) => Instruction.Create(code, Name(to), Name(left), Name(right.Register), value),
            (null, null) => Instruction.Create(code, Name(to), Name(left), Name(right.Register)),
        });
    }

    private Register Name(Vector vector) => (IsWide ? Register.ZMM0 : Register.YMM0) + vector.Number;
}
