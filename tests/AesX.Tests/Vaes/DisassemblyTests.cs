using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Tests.Vaes;

/// <summary>
/// Secrets are in vector registers and behind the call's pointers. Branches and addresses come from flags, masks and
/// general registers. So if nothing crosses from the first to the second, no secret can steer either.
/// </summary>
public class DisassemblyTests
{
    private static readonly Dictionary<string, Action<Assembler>> Leaks = new()
    {
        ["a vector into a register"] = asm => asm.vmovd(eax, xmm0),
        ["a vector into the flags"] = asm => asm.vptest(ymm0, ymm0),
        ["a vector into a mask"] = asm => asm.vptestmb(k1, zmm0, zmm0),
        ["data into a mask"] = asm => asm.kmovq(k1, __[rdx]),
        ["data into a register"] = asm => asm.mov(rax, __[rdx]),
        ["data into the flags"] = asm => asm.cmp(__byte_ptr[rdx], 0),
        ["a vector as an address"] = asm => asm.vpgatherdd(ymm0, __[rax + ymm1], ymm2),
        ["a vector into the call"] = asm => asm.vmovdqu(__[rcx + RoutineCall.LengthAt], xmm0),
        ["another call"] = asm => asm.mov(rcx, rdx),
        ["an indirect branch"] = asm => asm.jmp(rax),
    };

    public static TheoryData<string> LeakNames => [.. Leaks.Keys];

    public static MatrixTheoryData<int, bool> WidthsAndConventions => new([32, 64], [false, true]);

    [Theory]
    [MemberData(nameof(WidthsAndConventions))]
    public void NoBranchOrAddressDependsOnASecret(int vectorSize, bool windows)
    {
        foreach (Instruction[] routine in Disassemble(vectorSize, windows))
        {
            // Even AES-512's loop has two rounds of eight vectors.
            int rounds = routine.Count(instruction => $"{instruction.Mnemonic}".StartsWith("Vaes", StringComparison.Ordinal));
            Assert.InRange(rounds, 2 * 8, int.MaxValue);
            Assert.DoesNotContain(routine, MayLeak);
            Assert.Subset(
                routine.Select(instruction => instruction.IP).ToHashSet(),
                routine.Where(IsDirectBranch).Select(branch => branch.NearBranchTarget).ToHashSet());
        }
    }

    [Theory]
    [MemberData(nameof(WidthsAndConventions))]
    public void OnlyRegistersThatAreClearedHoldSecrets(int vectorSize, bool windows)
    {
        foreach (Instruction[] routine in Disassemble(vectorSize, windows))
        {
            Assert.Equal(Mnemonic.Vzeroall, routine[windows ? ^22 : ^2].Mnemonic);
            Assert.DoesNotContain(routine.SelectMany(instruction => Describe(instruction).GetUsedRegisters()), used => used.Register.IsVectorRegister() && used.Register.GetNumber() > 15);
        }
    }

    [Theory]
    [MemberData(nameof(WidthsAndConventions))]
    public void NoInstructionNeedsMoreThanWasChecked(int vectorSize, bool windows)
    {
        // The marker of indirect branch tracking does nothing where that is missing.
        CpuidFeature[] wider = vectorSize == 64 ? [CpuidFeature.AVX512F, CpuidFeature.AVX512BW, CpuidFeature.BMI2] : [];
        CpuidFeature[] allowed =
        [
            CpuidFeature.INTEL8086, CpuidFeature.INTEL386, CpuidFeature.X64, CpuidFeature.CET_IBT, CpuidFeature.SSE,
            CpuidFeature.AES, CpuidFeature.PCLMULQDQ, CpuidFeature.AVX, CpuidFeature.AVX2, CpuidFeature.VAES,
            CpuidFeature.VPCLMULQDQ, .. wider,
        ];

        Assert.Empty(Disassemble(vectorSize, windows).SelectMany(routine => routine).SelectMany(instruction => instruction.CpuidFeatures).Except(allowed));
    }

    [Theory]
    [MemberData(nameof(LeakNames))]
    public void TheCheckFindsALeak(string name)
    {
        var assembler = new Assembler(64);
        Leaks[name](assembler);

        Assert.True(MayLeak(Assert.Single(assembler.Instructions)));
    }

    private static InstructionInfo Describe(Instruction instruction) => new InstructionInfoFactory().GetInfo(instruction);

    private static bool Writes(OpAccess access) =>
        access is OpAccess.Write or OpAccess.CondWrite or OpAccess.ReadWrite or OpAccess.ReadCondWrite;

    private static bool IsDirectBranch(Instruction instruction) => instruction.IsJccShortOrNear || instruction.IsJmpShortOrNear;

    // The call's address is in rcx.
    private static bool MayLeak(Instruction instruction)
    {
        if (instruction.FlowControl != FlowControl.Next)
        {
            return !IsDirectBranch(instruction) && instruction.FlowControl != FlowControl.Return;
        }

        InstructionInfo info = Describe(instruction);
        UsedRegister[] registers = [.. info.GetUsedRegisters()];
        UsedMemory[] memory = [.. info.GetUsedMemory()];
        static bool IsArgument(UsedMemory place) =>
            place is { Base: Register.RCX, Index: Register.None, Displacement: < RoutineCall.SavedRegistersAt - 8 };

        bool touchesSecrets = registers.Any(used => !used.Register.IsGPR() && !used.Register.IsK()) || !memory.All(IsArgument);
        bool steers = instruction.RflagsModified != RflagsBits.None || registers.Any(used => Writes(used.Access) && !used.Register.IsVectorRegister());
        bool changesTheCall = memory.Any(place => IsArgument(place) && Writes(place.Access)) ||
            (registers.Any(used => used.Register == Register.RCX && Writes(used.Access)) && instruction is not { Mnemonic: Mnemonic.Mov, Op1Register: Register.RDI });
        return (touchesSecrets && steers) || changesTheCall || instruction.IsVsib;
    }

    private static List<Instruction[]> Disassemble(int vectorSize, bool windows)
    {
        Image[] images = [Image.Find(vectorSize == 64 ? "Wide" : "Narrow", windows), Image.Find("Aes512", windows)];
        List<Instruction[]> routines = [];
        foreach ((Image image, int entry) in images.SelectMany(image => image.Routines, (image, routine) => (image, image.GetEntry(routine))))
        {
            var decoder = Iced.Intel.Decoder.Create(64, image.Bytes[entry..], (ulong)entry);
            List<Instruction> routine = [];
            do
            {
                routine.Add(decoder.Decode());
                Assert.False(routine[^1].IsInvalid);
            }
            while (routine[^1].Mnemonic != Mnemonic.Ret);
            routines.Add([.. routine]);
        }

        Assert.Equal(Enum.GetValues<Routine>().Length + 2, routines.Count);
        return routines;
    }
}
