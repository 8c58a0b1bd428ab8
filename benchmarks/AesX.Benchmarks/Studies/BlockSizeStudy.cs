using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Studies;

/// <summary>Saicheur and Piromsopa's comparison, in ECB. The plain code and AesX each check the other.</summary>
public class BlockSizeStudy : Study
{
    internal const string StudyName = "block-size", Plain = "plain code", Tuned = "AesX";
    internal const int Largest = 1024 * 1024;

    internal static readonly int[] KeyBits = [128, 192, 256, 512, 1024];

    private static readonly int[] Sizes = [64 * 1024, 128 * 1024, 256 * 1024, 512 * 1024, Largest];

    internal override string Name => StudyName;

    internal static string NameWork(int blockBits, int keyBits) => $"{blockBits}-bit block, {keyBits}-bit key";

    internal override IEnumerable<StudyCase> ListCases() =>
    [
        .. ListCases(Plain, ProcessorClass.Native, Sizes),
        .. ListCases(Tuned, ProcessorClass.Native, Sizes),
        .. ListCases(Tuned, ProcessorClass.WithoutGfni, [Largest]),
        .. ListCases(Tuned, ProcessorClass.WithoutAes, [Largest]),
    ];

    private static Workload Start(string subject, int blockBits, int keyBits, int bytes)
    {
        var trial = Trial.Of(new Work(Mode.Ecb, keyBits) { BlockBits = blockBits }, bytes);
        var plain = new PlainAes(blockBits / 8, trial.Message.Key.Span);
        return subject == Tuned ? trial.Admit(Libraries.Ours)
            : trial.Admit("byte-wise", m => new(() => plain.EncryptEcb(m.Source.Span, m.Destination.Span)));
    }

    private IEnumerable<StudyCase> ListCases(string subject, ProcessorClass limit, int[] sizes) =>
        from bytes in sizes
        from keyBits in KeyBits
        from blockBits in (int[])[128, 512]
        select new StudyCase(Id(NameWork(blockBits, keyBits), subject, bytes), () => Start(subject, blockBits, keyBits, bytes), limit)
        {
            HasFootprint = bytes == Largest && limit == ProcessorClass.Native,
        };
}
