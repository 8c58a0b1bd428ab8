using AesX.Benchmarks.Running;

namespace AesX.Benchmarks.Tests;

public sealed class EnergyCounterTests : IDisposable
{
    private readonly DirectoryInfo _root = Directory.CreateTempSubdirectory("aesx-energy-");

    public void Dispose() => _root.Delete(recursive: true);

    [Fact]
    public void ItSumsThePackagesAcrossAWrap()
    {
        WriteZones(first: 9_000_000, second: 0, core: 0);
        EnergyCounter counter = EnergyCounter.Find(_root.FullName)!;
        long[] before = counter.Read();
        WriteZones(first: 500_000, second: 2_000_000, core: 1_000_000);

        Assert.Equal(3.5, counter.JoulesSince(before));
    }

    [Fact]
    public void WithoutAReadableCounterThereIsNone()
    {
        Assert.Null(EnergyCounter.Find(Path.Combine(_root.FullName, "missing")));
        Assert.Null(EnergyCounter.Find(_root.FullName));

        WriteZones(0, 0, 0);
        File.Delete(Path.Combine(_root.FullName, "intel-rapl-1", "energy_uj"));
        Assert.Null(EnergyCounter.Find(_root.FullName));
    }

    // Linux puts colons in these names, which Windows does not allow.
    private void WriteZones(long first, long second, long core)
    {
        foreach ((string folder, string name, long microjoules) in ((string, string, long)[])[("0", "package-0", first), ("1", "package-1", second), ("0-0", "core", core), ("mmio-0", "package-0", first)])
        {
            string zone = _root.CreateSubdirectory($"intel-rapl-{folder}").FullName;
            File.WriteAllText(Path.Combine(zone, "name"), name + "\n");
            File.WriteAllText(Path.Combine(zone, "energy_uj"), $"{microjoules}\n");
            File.WriteAllText(Path.Combine(zone, "max_energy_range_uj"), "10000000\n");
        }
    }
}
