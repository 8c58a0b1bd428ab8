using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Studies;

/// <summary>Robaina, Neves and Ramos's partition, with the processor's AES instructions for their circuit.</summary>
public unsafe class CoDesignStudy : Study
{
    internal const string StudyName = "co-design", StepWork = "one step on every block";
    internal const string Software = "all in software", HardwareSubBytes = "SubBytes in hardware", HardwareRounds = "rounds in hardware", Library = "AesX";
    internal const string WideLoad = "the same after one wide load", NoSubBytes = "SubBytes left out";
    internal const int Bytes = 16 * 1024;

    private const string Stepwise = "step by step";

    internal static readonly Work Ecb = new(Mode.Ecb, 128);
    internal static readonly string CipherWork = Ecb.Name;

    internal static readonly string[] Partitions = [Software, HardwareSubBytes, WideLoad, NoSubBytes, HardwareRounds, Library];

    /// <summary>Each step, with how often a block takes it.</summary>
    internal static readonly (string Name, int Count)[] Steps =
    [
        (nameof(SteppedAes.SubBytes), SteppedAes.Rounds), (nameof(SteppedAes.ShiftRows), SteppedAes.Rounds),
        (nameof(SteppedAes.MixColumns), SteppedAes.Rounds - 1), (nameof(SteppedAes.AddRoundKey), SteppedAes.Rounds + 1),
    ];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() =>
    [
        .. from step in Steps select new StudyCase(Id(StepWork, step.Name, Bytes), () => StartStep(step.Name)),
        .. from subject in Partitions
           let isMissing = subject is HardwareSubBytes or WideLoad or HardwareRounds && !SteppedAes.HasHardware
           select new StudyCase(Id(CipherWork, subject, Bytes) with { Missing = isMissing ? "The processor has no AES instructions." : null }, () => StartCipher(subject)),
    ];

    // The whole cipher's check covers these routines.
    private static Workload StartStep(string step)
    {
        Pinned states = Pinned.Random(Bytes), roundKey = Pinned.Random(16);
        int kind = Array.FindIndex(Steps, known => known.Name == step);
        return StartCipher(Software) with { Run = () => RunStep(kind, states, roundKey) };
    }

    private static void RunStep(int kind, Pinned states, Pinned roundKey)
    {
        for (byte* state = states.Start, end = state + Bytes; state < end; state += 16)
        {
            switch (kind)
            {
                case 0:
                    SteppedAes.SubBytes(state);
                    break;
                case 1:
                    SteppedAes.ShiftRows(state);
                    break;
                case 2:
                    SteppedAes.MixColumns(state);
                    break;
                default:
                    SteppedAes.AddRoundKey(state, roundKey.Start);
                    break;
            }
        }
    }

    private static Workload StartCipher(string subject)
    {
        var trial = Trial.Of(Ecb, Bytes);
        var aes = new SteppedAes(trial.Message.Key.Span.ToArray());
        Action InSteps(Message m, delegate*<byte*, void> subBytes) => () =>
            aes.EncryptInSteps(m.Source.Span, m.Destination.Span, subBytes);
        return subject switch
        {
            Library => trial.Admit(Libraries.Ours),
            HardwareRounds => trial.Admit(Stepwise, m => new(() => aes.EncryptInHardwareRounds(m.Source.Span, m.Destination.Span))),
            HardwareSubBytes => trial.Admit(Stepwise, m => new(InSteps(m, &SteppedAes.SubBytesInHardware))),
            WideLoad => trial.Admit(Stepwise, m => new(InSteps(m, &SteppedAes.SubBytesAfterWideLoad))),
            Software => trial.Admit(Stepwise, m => new(InSteps(m, &SteppedAes.SubBytes))),

            // Its output is no longer AES, so the check is that of the same code with the step.
            _ => StartCipher(Software) with { Run = InSteps(trial.Message, &SteppedAes.SkipSubBytes) },
        };
    }
}
