using System.CommandLine;
using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Peers;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Running;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Report;

internal static class ReportCommand
{
    public const string Name = "report";

    private static readonly Option<string> Output = new("--output") { Required = true, HelpName = "DIR", Description = "Where the report goes. A run that was stopped resumes from there." };
    private static readonly Option<bool> Quick = new("--quick") { Description = "Minutes and not an hour: fewer samples, and data up to 64 MiB." };
    private static readonly Option<bool> Dry = new("--dry") { Description = "Call each case once, to see that everything runs. The times mean nothing." };
    private static readonly Option<bool> NoRun = new("--no-run") { Description = "Measure nothing, and report only what is imported." };
    private static readonly Option<string[]> Imports = new("--import") { HelpName = "FILE", Description = "Add another machine's results.json. It can be repeated." };
    private static readonly Option<string[]> Studies = new Option<string[]>("--study") { Description = "Measure only this. It can be repeated." }
        .AcceptOnlyFromAmong([.. Study.All.Select(study => study.Name)]);

    public static int Run(string[] arguments)
    {
        var command = new Command(Name, "Re-measures five papers and AesX's peers, and writes a report.") { Output, Quick, Dry, Studies, Imports, NoRun, new System.CommandLine.Help.HelpOption() };
        command.Validators.Add(result =>
        {
            bool Has(Option option) => result.GetResult(option) is { Implicit: false };
            if (Has(NoRun) ? Has(Quick) || Has(Dry) || Has(Studies) || !Has(Imports) : Has(Quick) && Has(Dry))
            {
                result.AddError(Has(NoRun) ? "--no-run needs --import, and takes no option about measuring." : "--quick and --dry exclude each other.");
            }
        });
        command.SetAction(Run);
        ParseResult parsed = command.Parse(arguments);
        int code = parsed.Invoke();
        return parsed.Errors.Count > 0 ? 2 : code;
    }

    private static int Run(ParseResult parsed)
    {
        try
        {
            // A bad import should not come to light after an hour.
            Run[] imported = [.. parsed.GetValue(Imports)!.SelectMany(ResultFile.Read)];
            string directory = Directory.CreateDirectory(parsed.GetRequiredValue(Output)).FullName;
            ReportWriter.RequireNoStrangers(directory);
            Run[] own = parsed.GetValue(NoRun) ? [] : [Measure(parsed, directory)];
            ReportWriter.Write(directory, [.. own, .. imported]);
            Console.WriteLine($"Wrote {Path.Combine(directory, ReportWriter.HtmlName)}");

            Measurement[] failures = [.. own.SelectMany(run => run.Measurements).Where(result => result.Missing?.StartsWith(Coordinator.FailurePrefix, StringComparison.Ordinal) ?? false)];
            Array.ForEach(failures, failure => Console.Error.WriteLine($"{failure.Key}: {failure.Missing}"));
            return failures.Length > 0 ? 1 : 0;
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException or InvalidDataException or ArgumentException { ParamName: "path" })
        {
            Console.Error.WriteLine(exception.Message);
            return 1;
        }
    }

    private static Run Measure(ParseResult parsed, string directory)
    {
        Plan plan = parsed.GetValue(Dry) ? Plan.Dry : parsed.GetValue(Quick) ? Plan.Quick : Plan.Full;
        string[] names = parsed.GetValue(Studies)!;
        var machine = Machine.Describe();
        var date = DateOnly.FromDateTime(DateTime.UtcNow);
        IEnumerable<string> peers = Libraries.Others.Select(peer => peer.Absence ?? peer.Describe(new Work(Mode.Gcm)));
        var coordinator =
            new Coordinator(plan, new Journal(directory, $"{plan.Name} run on {machine} with {string.Join("; ", peers)}"));
        IReadOnlyList<Measurement> measurements = coordinator.Measure([.. Study.All.Where(study => names.Length == 0 || names.Contains(study.Name))]);

        string[] measured = [.. measurements.Select(result => result.Study).Distinct()];
        string options = (plan == Plan.Full ? "" : $" --{plan.Name}") + (measured.Length == Study.All.Count ? "" : string.Concat(measured.Select(name => $" --study {name}")));
        return new Run(machine, date, $"dotnet run -c Release --project benchmarks/AesX.Benchmarks -- report{options} --output DIR", measurements) { IsDry = plan == Plan.Dry };
    }
}
