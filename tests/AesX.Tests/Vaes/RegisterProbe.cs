using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Tests.Vaes;

/// <summary>Calls a routine by either convention, on either system, with known values in every register, and records what is left in them.</summary>
internal sealed unsafe class RegisterProbe : IDisposable
{
    public const byte Filler = 0xA5;
    public const ulong WideFiller = 0xA5A5A5A5A5A5A5A5;

    private const int TargetAt = 0, ArgumentAt = 8, OwnVectorsAt = 16, GeneralAt = OwnVectorsAt + (16 * 16), VectorsAt = GeneralAt + (8 * 8), Size = VectorsAt + (16 * 64);

    // What Windows has kept. System V has all but the last two kept.
    private static readonly AssemblerRegister64[] Kept = [rbx, rbp, r12, r13, r14, r15, rsi, rdi];

    private readonly int _vectorSize, _codeSize;
    private readonly nint _code;

    public RegisterProbe(int vectorSize, bool isForWindows)
    {
        byte[] code = Assemble(vectorSize, isForWindows);
        Assert.True(ExecutableMemory.TryMap(code, out _code, out string? refusal), refusal);
        (_vectorSize, _codeSize) = (vectorSize, code.Length);
    }

    public (ulong[] General, byte[][] Vectors) Call(nint routine, RoutineCall* call)
    {
        byte[] frame = new byte[Size];
        frame.AsSpan().Fill(Filler);
        fixed (byte* start = frame)
        {
            *(nint*)(start + TargetAt) = routine;
            *(RoutineCall**)(start + ArgumentAt) = call;
            ((delegate* unmanaged<byte*, void>)_code)(start);
            return ([.. new Span<ulong>(start + GeneralAt, Kept.Length)], [.. frame[VectorsAt..].Chunk(_vectorSize).Take(16)]);
        }
    }

    public void Dispose() => ExecutableMemory.Unmap(_code, _codeSize);

    private static byte[] Assemble(int vectorSize, bool isForWindows)
    {
        const int ShadowSpace = 32;
        var asm = new Assembler(64);
        int[] vectors = [.. Enumerable.Range(0, 16)];
        (Register first, Code load, Code store) = vectorSize == 64
            ? (Register.ZMM0, Code.EVEX_Vmovdqu64_zmm_k1z_zmmm512, Code.EVEX_Vmovdqu64_zmmm512_k1z_zmm)
            : (Register.YMM0, Code.VEX_Vmovdqu_ymm_ymmm256, Code.VEX_Vmovdqu_ymmm256_ymm);
        static AssemblerRegisterXMM Xmm(int vector) => new(Register.XMM0 + vector);
        static AssemblerMemoryOperand Own(int vector) => __[rax + OwnVectorsAt + (16 * vector)];
        MemoryOperand Recorded(int vector) => __[rax + VectorsAt + (vectorSize * vector)].ToMemoryOperand(64);

        asm.mov(rax, OperatingSystem.IsWindows() ? rcx : rdi);
        Array.ForEach([.. Kept, rax], asm.push);
        Array.ForEach(vectors, vector => asm.vmovdqu(Own(vector), Xmm(vector)));
        Array.ForEach(vectors, vector => asm.AddInstruction(Instruction.Create(load, first + vector, Recorded(vector))));
        Array.ForEach([.. Kept, rcx], register => asm.mov(register, WideFiller));
        asm.mov(isForWindows ? rcx : rdi, __[rax + ArgumentAt]);
        asm.sub(rsp, ShadowSpace);
        asm.call(__qword_ptr[rax + TargetAt]);
        asm.add(rsp, ShadowSpace);

        asm.pop(rax);
        Array.ForEach(vectors, vector => asm.AddInstruction(Instruction.Create(store, Recorded(vector), first + vector)));
        Array.ForEach(vectors, vector => asm.vmovdqu(Xmm(vector), Own(vector)));
        for (int index = Kept.Length - 1; index >= 0; index--)
        {
            asm.mov(__[rax + GeneralAt + (8 * index)], Kept[index]);
            asm.pop(Kept[index]);
        }

        asm.ret();
        using var image = new MemoryStream();
        asm.Assemble(new StreamCodeWriter(image), rip: 0);
        return image.ToArray();
    }
}
