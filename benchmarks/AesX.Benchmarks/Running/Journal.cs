using System.Text;
using AesX.Benchmarks.Results;

namespace AesX.Benchmarks.Running;

/// <summary>Every pass of every case so far, a line each, so that a run can resume. The first line says which run it is.</summary>
internal sealed class Journal
{
    public const string FileName = "progress.log";

    private readonly string _path;
    private readonly Dictionary<string, List<Measurement>> _passes = [];

    /// <exception cref="InvalidDataException">The directory holds another run.</exception>
    public Journal(string directory, string runName)
    {
        _path = Path.Combine(directory, FileName);

        // What follows the last line end was cut short.
        string[] lines = File.Exists(_path) ? File.ReadAllText(_path).Split('\n')[..^1] : [];
        if (lines is [string first, ..] && first != runName)
        {
            throw new InvalidDataException($"'{_path}' belongs to a run of another kind or on another machine. Choose another directory, or delete that file.");
        }

        Array.ForEach([.. lines.Skip(1).Select(ResultFile.FromLine)], Remember);
        using var file = new FileStream(_path, FileMode.OpenOrCreate);
        file.SetLength(lines.Sum(line => Encoding.UTF8.GetByteCount(line) + 1));
        file.Position = file.Length;
        file.Write(lines.Length == 0 ? Encoding.UTF8.GetBytes(runName + "\n") : []);
    }

    public int CountPasses(Measurement id) => _passes.GetValueOrDefault(id.Key)?.Count ?? 0;

    /// <summary>A race goes in one write, so that a stop leaves all of its rivals or none.</summary>
    public void Add(Measurement[] passes)
    {
        File.AppendAllText(_path, string.Concat(passes.Select(pass => ResultFile.ToLine(pass) + "\n")));
        Array.ForEach(passes, Remember);
    }

    /// <summary>A case's passes as one measurement, or null if it has none.</summary>
    public Measurement? Pool(Measurement id)
    {
        static double[]? OrNull(IEnumerable<double> values) => values.ToArray() is [_, ..] all ? all : null;
        return _passes.GetValueOrDefault(id.Key) is not { } passes ? null : passes[^1] with
        {
            Nanoseconds = [.. passes.SelectMany(pass => pass.Nanoseconds)],
            CpuNanoseconds = OrNull(passes.SelectMany(pass => pass.CpuNanoseconds ?? [])),
            Joules = OrNull(passes.SelectMany(pass => pass.Joules ?? [])),

            // The runtime's own allocations only ever add to it.
            AllocatedBytes = passes.Min(pass => pass.AllocatedBytes),
        };
    }

    private void Remember(Measurement pass)
    {
        _passes.TryAdd(pass.Key, []);
        _passes[pass.Key].Add(pass);
    }
}
