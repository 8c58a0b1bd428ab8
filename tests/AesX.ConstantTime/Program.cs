// The constant-time gate, which run.sh starts under Memcheck. The arguments are the back ends that it must find.

using AesX.ConstantTime;

if (!Memcheck.IsRunning)
{
    Console.Error.WriteLine("This program runs only under Valgrind. Start it with run.sh.");
    return 2;
}

// Valgrind hides instruction sets, and so does the runtime. Either could quietly leave a back end out.
string[] backends = [.. CipherList.All.SelectMany(subject => subject.Backend.Split('+')).Distinct().Order()];
string found = string.Join(' ', backends);
if (!backends.SequenceEqual(args.Order()))
{
    Console.WriteLine($"FAILED: expected the back ends {string.Join(' ', args.Order())}, but found {found}");
    return 1;
}

int failures = 0;
foreach (Control control in Controls.All)
{
    FaultKind[] kinds = [.. Trial.Run(control.Case).Select(fault => fault.Kind).Distinct()];
    if (!kinds.SequenceEqual([control.Kind]))
    {
        failures++;
        Console.WriteLine($"FAILED: the control with {control.Flaw} gave [{string.Join(", ", kinds)}], not {control.Kind}");
    }
}

foreach (CipherCase subject in CipherList.All)
{
    if (Trial.Run(subject) is [Fault first, ..] faults)
    {
        failures++;
        Console.WriteLine($"FAILED: {subject.Name}, {first.Call}: {first.Kind}, the first of {faults.Count} faults");
    }
}

Console.WriteLine(
    $"{found}: {CipherList.All.Count} cases, {Controls.All.Count()} controls, {Trial.Calls} calls, {failures} failed");
return failures == 0 ? 0 : 1;
