using static AesX.Benchmarks.Studies.CoDesignStudy;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class CoDesignSection : Section
{
    private const double PublishedShare = 0.74, PublishedSaving = 0.64;

    public override string Study => StudyName;

    public override string Title => "Co-design";

    public override string Paper => "Robaina, Neves and Ramos, on co-design";

    public override string Method => """
        Robaina, Neves and Ramos, *Improving the Efficiency of AES Encryption Algorithm by Using the co-designed Strategy*, moved SubBytes from a
        Nios II's software into a circuit. Here the software is byte-wise AES-128 with a routine for each step, and the circuit is the processor's
        AES instruction. A step's share is its time alone, times how often a block takes it. `samples/CoDesign` has the circuit itself.

        Two controls explain the small gain. One wide load straight after byte stores stalls, because a processor cannot forward many stores to
        one load; so the hardware variant gathers the bytes instead, which is nearly as much work as looking them up. And leaving SubBytes out
        altogether shows the most that any circuit could save here.
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        const double Blocks = Bytes / 16;
        Estimate?[] costs = [.. Steps.Select(step => data.Find(StepWork, step.Name, Bytes).Time() * (step.Count / Blocks))];
        Estimate?[] shares = [.. costs.Select((cost, index) => Estimate.Share(cost, costs.Where((_, other) => other != index).Aggregate((sum, next) => sum + next)))];
        page.Groups(
            "steps",
            new("Each step's share of software AES", "Step", "Per cent of the time", [new("here", shares.Select(share => 100 * share)), new("published", [100 * PublishedShare], IsReference: true)]),
            Steps.Select(step => step.Name));
        page.Table(["Step", "Nanoseconds in a block", "Share"], Steps.Select((step, index) => (string[])[step.Name, Text.WithBar(costs[index]), Text.WithBar(100 * shares[index], "%")]));

        string[] subjects = Partitions;
        Estimate? PerBlock(string subject) => data.Find(CipherWork, subject, Bytes).Time() / Blocks;
        Estimate? Saving(string subject) => (PerBlock(subject) / PerBlock(Software))?.Complement();
        page.Groups(
            "hardware",
            new("Moving work to hardware", "Partition", "Nanoseconds for a block", [new("here", subjects.Select(PerBlock))])
            {
                IsLogarithmic = true,
            },
            subjects.Select(subject => subject.Replace(" in ", "\nin ").Replace(" after ", " after\n")));
        page.Table(
            ["Partition", "Nanoseconds for a block", "Time saved"],
            subjects.Select(subject => (string[])[subject, Text.WithBar(PerBlock(subject)), subject == Software ? "" : Text.Value(100 * Saving(subject), "%")]));

        return
        [
            new("SubBytes is the costliest step", $"{PublishedShare:0%} of the time", Text.WithBar(100 * shares[0], "%"), Verdicts.All(costs[1..].Select(other => Verdicts.Above(costs[0] / other, 1)))),
            new("SubBytes in hardware saves most of the time", $"{PublishedSaving:0%} saved", Text.WithBar(100 * Saving(HardwareSubBytes), "%"), Verdicts.Above(Saving(HardwareSubBytes), 0.5))
            { IsHeadline = true },
            new("A SubBytes that cost nothing would", $"{PublishedShare:0%} saved",
                Text.WithBar(100 * Saving(NoSubBytes), "%"), Verdicts.Above(Saving(NoSubBytes), 0.5)),
            new("Whole rounds in hardware do", "not tried", Text.WithBar(100 * Saving(HardwareRounds), "%"), Verdicts.Above(Saving(HardwareRounds), 0.5)),
            Claim.Untestable("The circuit adds little area", "5.48% of a Nios II system", "needs that soft processor"),
            Claim.Untestable("SubBytes falls to one cycle", "from 117", "needs that soft processor"),
        ];
    }
}
