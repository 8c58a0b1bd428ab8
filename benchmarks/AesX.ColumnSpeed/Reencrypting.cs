using System.Diagnostics;
using AesX.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore;

namespace AesX.ColumnSpeed;

/// <summary>Samples the managed heap after each batch of a re-encryption.</summary>
internal sealed class Reencrypting : IProgress<ReencryptionProgress>
{
    private const double MiB = 1 << 20;

    private readonly Stopwatch _clock = new();
    private long _batches, _peakHeap, _peakLive;

    public static async Task MeasureAsync(DbContextOptions options, ColumnKeys keys, int rows)
    {
        keys.Use(keys.Randomized!.AddKey(out uint id).Promote(id));
        keys.Use(keys.Deterministic!.AddKey(out id).Promote(id));
        using var people = new People(options);
        var run = new Reencrypting();
        GC.Collect();
        run._clock.Start();
        ReencryptionProgress totals = await people.Database.ReencryptAsync(progress: run);
        if (totals.RowsRewritten != rows)
        {
            throw new InvalidOperationException($"{totals.RowsRewritten} rows of {rows} were rewritten.");
        }

        Console.WriteLine(
            $"Re-encrypting {rows:N0} rows: {run._clock.Elapsed.TotalSeconds:F1} s, peak managed memory "
            + $"{run._peakLive / MiB:F1} MiB live, {run._peakHeap / MiB:F1} MiB with garbage");
    }

    public void Report(ReencryptionProgress value)
    {
        _clock.Stop();
        _peakHeap = Math.Max(_peakHeap, GC.GetTotalMemory(forceFullCollection: false));
        if (_batches++ % 20 == 0)
        {
            _peakLive = Math.Max(_peakLive, GC.GetTotalMemory(forceFullCollection: true));
        }

        _clock.Start();
    }
}
