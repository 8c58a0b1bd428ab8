using AesX.Benchmarks.Gpu;
using AesX.Gpu;

namespace AesX.Benchmarks.Studies;

/// <summary>Freeman's grid of data size by buffer size, and the routes that the GPU check compares.</summary>
public class HeterogeneousStudy : Study
{
    private const int ComparedSize = 64 << 20;

    internal override string Name => Routes.Study;

    internal override bool HasOnePass => true;

    internal override IEnumerable<StudyCase> ListCases()
    {
        string? noDevice = ExplainMissingDevice();
        return
        [
            .. from bytes in Routes.DataSizes
               from buffer in Routes.BufferSizes
               where buffer <= bytes
               from route in Routes.InGrid
               select Create(route, bytes, buffer, noDevice),
            .. from bytes in (int[])[Routes.DataSizes[0], ComparedSize, Routes.DataSizes[^1]]
               from route in Enum.GetValues<Route>()
               select Create(route, bytes, buffer: null, noDevice),
        ];
    }

    // A process for each size gives back what a driver keeps.
    internal override string GetProcessKey(StudyCase found) => $"{found.Id.Bytes}";

    private static string? ExplainMissingDevice()
    {
        try
        {
            GpuDevice.GetBest();
            return null;
        }
        catch (GpuException exception)
        {
            return exception.Message;
        }
    }

    private static Workload Start(Route route, int bytes, int? buffer)
    {
        var runner = new RouteRunner(route, bytes, buffer);
        runner.Check(bytes);
        return new Workload(() => runner.Run(bytes), runner.Backend, runner.Dispose);
    }

    // A device may share the host's memory.
    private StudyCase Create(Route route, int bytes, int? buffer, string? noDevice) => new(
        Id(Routes.Work, route.Name(), bytes) with
        {
            BufferBytes = buffer,
            Missing = route == Route.Cpu ? NeedsMemory(2L * bytes) : noDevice ?? NeedsMemory((2L * bytes) + (4L * (buffer ?? bytes))),
        },
        () => Start(route, bytes, buffer));
}
