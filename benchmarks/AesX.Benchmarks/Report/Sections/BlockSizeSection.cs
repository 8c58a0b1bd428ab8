using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;
using static AesX.Benchmarks.Studies.BlockSizeStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class BlockSizeSection : Section
{
    // Tables III to V of the paper, for each key size.
    private static readonly double[] SpeedUpOn5C = [1.64, 1.51, 1.45, 1.30, 1.21], SpeedUpOn7 = [1.55, 1.46, 1.40, 1.27, 1.19];
    private static readonly double[] NarrowCpuOn7 = [914, 1106, 1287, 1993, 3440], WideCpuOn7 = [588, 756, 916, 1563, 2887];
    private static readonly double[] NarrowMemoryOn7 = [8.17, 8.40, 8.33, 8.53, 8.46], WideMemoryOn7 = [8.46, 8.17, 8.67, 8.46, 8.60];

    private static readonly Code PlainCode = new(Plain, Job: null), TunedCode = new(Tuned, Job: null);
    private static readonly Code[] Codes = [PlainCode, TunedCode, new(Tuned, ProcessorClass.WithoutGfni.Description), new(Tuned, ProcessorClass.WithoutAes.Description)];

    public override string Study => StudyName;

    public override string Title => "Block size";

    public override string Paper => "Saicheur and Piromsopa, on 512-bit blocks";

    public override string Method => """
        Saicheur and Piromsopa, *A Cost analysis of AES-128 and AES-512 on Apple mobile processors*, widened the block to 512 bits and cut the
        rounds. The speed-up is the time with 128-bit blocks over the time with 512-bit ones, for ECB encryption on one thread. The plain code
        works byte by byte, as theirs is described, and is the same for both block sizes. Unless a size is given, the data is 1 MiB.
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        Measurement? Find(Code code, int blockBits, int keyBits, long bytes = Largest) => data.Find(NameWork(blockBits, keyBits), code.Subject, bytes, code.Job);
        Estimate? SpeedUp(Code code, int keyBits, long bytes = Largest) => Find(code, 128, keyBits, bytes).Time() / Find(code, 512, keyBits, bytes).Time();
        Estimate?[] SpeedUps(Code code) => [.. KeyBits.Select(bits => SpeedUp(code, bits))];
        Estimate? PerRound(Code code, int blockBits, int keyBits) => Find(code, blockBits, keyBits).Time() / (double)((long)Largest * CountRounds(blockBits, keyBits));

        page.Groups(
            "speed-up",
            new("Speed-up from the 512-bit block", "Key", "Speed-up",
                [.. Codes.Select(code => new Series(code.Name, SpeedUps(code))), new("iPhone 5C, published", Exact(SpeedUpOn5C), true), new("iPhone 7, published", Exact(SpeedUpOn7), true)])
            { Level = 1 },
            KeyBits.Select(bits => $"{bits} bits"));
        page.Table(
            ["Speed-up", .. KeyBits.Select(bits => $"{bits}-bit key")],
            [
                ["iPhone 5C, published", .. SpeedUpOn5C.Select(Text.Number)],
                ["iPhone 7, published", .. SpeedUpOn7.Select(Text.Number)],
                .. from code in Codes
                   from bytes in code.Job is null ? data.Sizes : [Largest]
                   select (string[])[$"{code.Name}, {Text.Size(bytes)}", .. KeyBits.Select(bits => Text.WithBar(SpeedUp(code, bits, bytes)))],
            ]);
        page.Groups(
            "per-round",
            new("The cost of one round, under a 256-bit key", "Code", "Nanoseconds per byte",
                [.. ((int[])[128, 512]).Select(block => new Series($"{block}-bit block", Codes.Select(code => PerRound(code, block, 256))))])
            { IsLogarithmic = true },
            Codes.Select(code => code.Name.Replace(" (", "\n(")));
        page.Table(
            ["Code", "Block, key", "Back end", "Rounds", "Rate", "Nanoseconds per byte and round", "CPU seconds per GB",
            "Process memory, MiB"],
            from code in Codes[..2]
            from keyBits in KeyBits
            from blockBits in (int[])[128, 512]
            let result = Find(code, blockBits, keyBits)
            select (string[])
            [
                code.Name, $"{blockBits}, {keyBits}", Text.Literal(result?.Backend),
                    $"{CountRounds(blockBits, keyBits)}", Text.Rate(result.Rate()),
                Text.Value(PerRound(code, blockBits, keyBits)), Text.Value(result.CpuSecondsPerGB()), Text.Value((double?)result?.FootprintBytes / (1 << 20)),
            ]);

        Estimate?[] Ratios(Func<Measurement?, Estimate?> cost) => [.. KeyBits.Select(bits => cost(Find(PlainCode, 512, bits)) / cost(Find(PlainCode, 128, bits)))];
        static string Published(double[] wide, double[] narrow) => Text.Range(Exact(wide.Zip(narrow, (left, right) => left / right)));
        Claim IsFaster(Code code, string how) => new(
            $"The 512-bit block is faster, {how}", Text.Range(Exact([.. SpeedUpOn5C, .. SpeedUpOn7]), " times"), Text.Range(SpeedUps(code), " times"),
            Verdicts.All(SpeedUps(code).Select(speedUp => Verdicts.Above(speedUp, 1))))
        { IsHeadline = code.Job is null };
        Estimate?[] cpu = Ratios(Measurements.CpuSecondsPerGB), memory = Ratios(result => (double?)result?.FootprintBytes);
        Estimate?[] perRound = [.. KeyBits.Select(bits => PerRound(PlainCode, 512, bits) / PerRound(PlainCode, 128, bits))];
        Estimate? shrinkage = SpeedUp(PlainCode, KeyBits[0]) / SpeedUp(PlainCode, KeyBits[^1]);
        return
        [
            IsFaster(PlainCode, "in plain code"),
            IsFaster(TunedCode, "in tuned code"),
            IsFaster(Codes[^1], "in tuned code without AES instructions"),
            new("The gain shrinks from the shortest key to the longest", $"by a factor of {Text.Number(SpeedUpOn7[0] / SpeedUpOn7[^1])}", Text.WithBar(shrinkage), Verdicts.Above(shrinkage, 1)),
            new("It takes less CPU time, in plain code", $"{Published(WideCpuOn7, NarrowCpuOn7)} as much", Text.Range(cpu), Verdicts.All(cpu.Select(ratio => Verdicts.Above(1 / ratio, 1)))),
            new("Its memory is the same to 10%", $"{Published(WideMemoryOn7, NarrowMemoryOn7)} as much", Text.Range(memory), Verdicts.All(memory.Select(ratio => Verdicts.Between(ratio, 0.9, 1.1)))),
            new(
                "Its rounds cost more, so any gain comes from having fewer",
                $"{Text.Range(Exact(KeyBits.Select((bits, index) => CountRounds(128, bits) / (CountRounds(512, bits) * SpeedUpOn7[index]))))} times as much, by its own figures",
                Text.Range(perRound), Verdicts.All(perRound.Select(ratio => Verdicts.Above(ratio, 1)))),
            Claim.Untestable("The phones' own times", $"{WideCpuOn7[0]} ms and up for 1 MiB", "needs those phones"),
            Claim.Untestable("It is more secure", "no analysis", "not a matter of speed; AES-512 has known weaknesses"),
        ];
    }

    private static int CountRounds(int blockBits, int keyBits) => PlainAes.CountRounds(blockBits / 8, keyBits / 8);

    private static IEnumerable<Estimate?> Exact(IEnumerable<double> values) => values.Select(value => (Estimate?)value);

    private sealed record Code(string Subject, string? Job)
    {
        public string Name => Job is null ? Subject : $"{Subject} ({Job})";
    }
}
