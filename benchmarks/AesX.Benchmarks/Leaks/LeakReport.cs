using AesX.Benchmarks.Report;
using AesX.Benchmarks.Results;

namespace AesX.Benchmarks.Leaks;

/// <summary>A run's findings, as Markdown and as an exit code.</summary>
internal sealed class LeakReport(Machine machine, IReadOnlyList<Finding> findings)
{
    /// <summary>Seeing no leak means something only if the controls were seen.</summary>
    public int ExitCode => findings.Any(finding => finding.Case.IsControl) && findings.All(finding => finding.Passes) ? 0 : 1;

    public override string ToString()
    {
        var page = new Page();
        page.Paragraph(Text.Literal($"{machine.Processor}, {machine.Threads} threads; {machine.System}; {machine.Runtime}; default back end {machine.Backend}."));
        page.Table(
            ["Subject", "What differs", "Samples", "Mean time", @"Largest \|t\|", "Verdict"],
            findings.Select(finding => (string[])
                [finding.Case.Subject, finding.Case.Difference, $"{finding.Samples:N0}", $"{Text.Number(finding.MeanNanoseconds)} ns", $"{finding.LargestT:F1}", finding.Verdict]));

        ILookup<bool, Finding> byControl = findings.ToLookup(finding => finding.Case.IsControl);
        (IEnumerable<Finding> controls, IEnumerable<Finding> others) = (byControl[true], byControl[false]);
        page.Paragraph(
            $"Controls detected: {controls.Count(finding => finding.Leaks)} of {controls.Count()}. Other cases: {others.Count()}, " +
            $"of which leaking (above {Finding.LeakAbove}): {others.Count(finding => finding.Leaks)}, " +
            $"and suspect (above {Finding.SuspectAbove}): {others.Count(finding => finding.IsSuspect)}.");
        return page.ToString();
    }
}
