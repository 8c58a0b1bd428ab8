using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;

namespace AesX.Benchmarks.Studies;

/// <summary>Robaina, Neves and Ramos's partition, with the processor's AES instructions for their circuit.</summary>
public unsafe class CoDesignStudy : Study
{
    internal const string StudyName = "co-design", StepWork = "one step on every block";
    internal const string Software = "all in software", HardwareSubBytes = "SubBytes in hardware", HardwareRounds = "rounds in hardware", Library = "AesX";
    internal const int Bytes = 16 * 1024;

    internal static readonly string CipherWork = Work.EcbEncrypt.Name(128);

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
        .. from subject in (string[])[Software, HardwareSubBytes, HardwareRounds, Library]
           let isMissing = subject is HardwareSubBytes or HardwareRounds && !SteppedAes.HasHardware
           select new StudyCase(Id(CipherWork, subject, Bytes) with { Missing = isMissing ? "The processor has no AES instructions." : null }, () => StartCipher(subject)),
    ];

    // The whole cipher's check covers these routines.
    private static Workload StartStep(string step)
    {
        byte[] states = Race.RandomBytes(Bytes), roundKey = Key(128);
        int kind = Array.FindIndex(Steps, known => known.Name == step);
        return StartCipher(Software) with { Run = () => RunStep(kind, states, roundKey) };
    }

    private static void RunStep(int kind, byte[] states, byte[] roundKey)
    {
        fixed (byte* first = states, key = roundKey)
        {
            for (byte* state = first; state < first + Bytes; state += 16)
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
                        SteppedAes.AddRoundKey(state, key);
                        break;
                }
            }
        }
    }

    private static Workload StartCipher(string subject)
    {
        var aes = new SteppedAes(Key(128));
        IContender contender = subject switch
        {
            Library => new AesXContender(Work.EcbEncrypt, BlockCipher.CreateAes(Key(128)), []),
            HardwareRounds => new FunctionContender((source, destination) => aes.EncryptInHardwareRounds(source, destination)),
            _ => new FunctionContender((source, destination) => aes.EncryptInSteps(source, destination, substitutesInHardware: subject != Software)),
        };
        return Workload.Checked(Bytes, contender, new DotNetContender(Work.EcbEncrypt, Key(128), []), subject == Library ? null : "step by step");
    }
}
