using System.CommandLine;

namespace AesX.Benchmarks.Harness;

/// <summary>What the commands share: help, and exit codes 1 for a failure and 2 for wrong usage.</summary>
internal static class Commands
{
    public static int Run(Command command, string[] arguments, Func<ParseResult, int> action)
    {
        command.Add(new System.CommandLine.Help.HelpOption());
        command.SetAction(action);
        ParseResult parsed = command.Parse(arguments);
        int code = parsed.Invoke();
        return parsed.Errors.Count > 0 ? 2 : code;
    }

    /// <summary>Runs a command whose only option is <c>--count</c>.</summary>
    public static int RunWithCount(Command command, string[] arguments, int usualCount, Func<int, int> action)
    {
        var option = new Option<int>("--count")
        {
            HelpName = "N",
            Description = "How many processes to start for each figure.",
            DefaultValueFactory = _ => usualCount,
        };
        command.Add(option);
        return Run(command, arguments, parsed =>
            parsed.GetValue(option) is > 0 and int count ? action(count) : Fail(2, "--count must be at least 1."));
    }

    public static int Fail(int code, string reason)
    {
        Console.Error.WriteLine(reason);
        return code;
    }

    public static int ListFailures(IEnumerable<Measurement> failures) =>
        failures.Any() ? Fail(1, string.Join('\n', failures.Select(failure => $"{failure.Key}: {failure.Missing}"))) : 0;
}
