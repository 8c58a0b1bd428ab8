using AesX.Backends;
using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

/// <summary>The start and the end of a routine, which are all that differs between calling conventions.</summary>
internal static class Linkage
{
    /// <summary>xmm6 to xmm15 are callee-saved on Windows.</summary>
    private const int FirstCalleeSaved = 6, Registers = 16;

    /// <summary>Holds the address of the <see cref="RoutineCall"/>.</summary>
    public static AssemblerRegister64 Call => rcx;

    public static void Enter(Assembler asm, Convention convention)
    {
        // A process with indirect branch tracking allows a call only to this marker.
        asm.endbr64();
        if (convention == Convention.SystemV)
        {
            asm.mov(Call, rdi);
            return;
        }

        for (int number = FirstCalleeSaved; number < Registers; number++)
        {
            asm.vmovdqu(SavedRegister(number), new Vector(number).Xmm);
        }
    }

    /// <summary>Clears every vector register, and the saved copies of the caller's.</summary>
    public static void Leave(Assembler asm, Convention convention)
    {
        asm.vzeroall();
        for (int number = FirstCalleeSaved; number < Registers && convention == Convention.Windows; number++)
        {
            asm.vmovdqu(new Vector(number).Xmm, SavedRegister(number));
            asm.vmovdqu(SavedRegister(number), xmm0);
        }

        asm.ret();
    }

    private static AssemblerMemoryOperand SavedRegister(int number) =>
        __[Call + RoutineCall.SavedRegistersAt + ((number - FirstCalleeSaved) * BlockSizes.Aes)];
}
