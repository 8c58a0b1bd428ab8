using System.Globalization;
using AesX.Benchmarks.Leaks;

// A report reads the same wherever it was made.
CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = CultureInfo.InvariantCulture;

return args switch
{
    [ReportCommand.Name, .. string[] options] => ReportCommand.Run(options),
    [LeaksCommand.Name, .. string[] options] => LeaksCommand.Run(options),
    [Worker.Command, string study, string plan] => Worker.Run(study, plan),
    [Worker.FootprintCommand, string study, string key] => Worker.PrintFootprint(study, key),
    ["ratios", .. string[] suites] => RaceCommands.PrintRatios(suites),
    ["check"] => RaceCommands.CheckAll(),
    [ManyProcesses.Name, .. string[] options] => ManyProcesses.Run(options),
    [FirstCall.Name, .. string[] options] => FirstCall.Run(options),
    [FirstCall.WorkerCommand, string bytes] => FirstCall.PrintTime(int.Parse(bytes, CultureInfo.InvariantCulture)),
    [ManyStreams.Name] => ManyStreams.Run(),
    _ => SuiteConfig.Run(args),
};
