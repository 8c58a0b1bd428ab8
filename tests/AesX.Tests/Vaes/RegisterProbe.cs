using AesX.Vaes;
using AesX.Vaes.Routines;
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

    public RegisterProbe(int vectorSize, Convention convention)
    {
        byte[] code = Assemble(new VectorAssembler(vectorSize), convention);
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

    private static byte[] Assemble(VectorAssembler asm, Convention convention)
    {
        const int ShadowSpace = 32;
        Vector[] vectors = [.. Enumerable.Range(0, 16).Select(number => new Vector(number))];
        AssemblerMemoryOperand Own(Vector vector) => __[rax + OwnVectorsAt + (16 * vector.Number)];
        AssemblerMemoryOperand Recorded(Vector vector) => __[rax + VectorsAt + (asm.VectorSize * vector.Number)];

        asm.mov(rax, OperatingSystem.IsWindows() ? rcx : rdi);
        Array.ForEach([.. Kept, rax], asm.push);
        Array.ForEach(vectors, vector => asm.vmovdqu(Own(vector), vector.Xmm));
        Array.ForEach(vectors, vector => asm.Load(vector, Recorded(vector)));
        Array.ForEach([.. Kept, rcx], register => asm.mov(register, WideFiller));
        asm.mov(convention == Convention.Windows ? rcx : rdi, __[rax + ArgumentAt]);
        asm.sub(rsp, ShadowSpace);
        asm.call(__qword_ptr[rax + TargetAt]);
        asm.add(rsp, ShadowSpace);

        asm.pop(rax);
        Array.ForEach(vectors, vector => asm.Store(Recorded(vector), vector));
        Array.ForEach(vectors, vector => asm.vmovdqu(vector.Xmm, Own(vector)));
        for (int index = Kept.Length - 1; index >= 0; index--)
        {
            asm.mov(__[rax + GeneralAt + (8 * index)], Kept[index]);
            asm.pop(Kept[index]);
        }

        asm.ret();
        using var image = new MemoryStream();
        asm.AppendTo(image);
        return image.ToArray();
    }
}
