using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace AesX.Benchmarks.Results;

/// <summary>One run on one machine.</summary>
/// <param name="Machine">Where it ran.</param>
/// <param name="Date">When it began.</param>
/// <param name="Command">How to repeat it.</param>
/// <param name="Measurements">What it found.</param>
public sealed record Run(Machine Machine, DateOnly Date, string Command, IReadOnlyList<Measurement> Measurements)
{
    /// <summary>Whether it only showed that everything runs, so that its times mean nothing.</summary>
    public bool IsDry { get; init; }
}

/// <summary>The JSON that the report and the GPU check write, and the report imports.</summary>
public sealed record ResultFile(string Format, IReadOnlyList<Run> Runs)
{
    private const string CurrentFormat = "aesx-benchmarks-1";

    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web)
    {
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        RespectNullableAnnotations = true,
        RespectRequiredConstructorParameters = true,
    };

    /// <exception cref="InvalidDataException">It is not such a file.</exception>
    public static IReadOnlyList<Run> Read(string path)
    {
        try
        {
            ResultFile? file = JsonSerializer.Deserialize<ResultFile>(File.ReadAllText(path), Options);
            return file?.Format != CurrentFormat ? throw new JsonException($"Its format is not {CurrentFormat}.")
                : file.Runs.Any(run => run is null || !run.Measurements.All(IsSound)) ? throw new JsonException("A measurement has neither positive times nor a reason.")
                : file.Runs;
        }
        catch (JsonException exception)
        {
            throw new InvalidDataException($"'{path}' does not hold AesX's benchmark results: {exception.Message}", exception);
        }
    }

    /// <summary>Replaces the file whole or not at all, with a measurement on each line.</summary>
    public static void Write(string path, params IReadOnlyList<Run> runs)
    {
        string temporary = path + ".tmp";
        File.WriteAllText(temporary, JsonSerializer.Serialize(new ResultFile(CurrentFormat, runs), Options).Replace("{\"study\"", "\n{\"study\"", StringComparison.Ordinal) + "\n");
        File.Move(temporary, path, overwrite: true);
    }

    public static string ToLine(Measurement measurement) => JsonSerializer.Serialize(measurement, Options);

    /// <exception cref="InvalidDataException">It is not such a line.</exception>
    public static Measurement FromLine(string line)
    {
        try
        {
            return JsonSerializer.Deserialize<Measurement>(line, Options) is { } measurement && IsSound(measurement) ? measurement : throw new JsonException();
        }
        catch (JsonException exception)
        {
            throw new InvalidDataException($"This is not a measurement: {line}", exception);
        }
    }

    private static bool IsSound(Measurement? measurement) => measurement is { Bytes: > 0 } &&
        (measurement.Missing is null ? measurement.Nanoseconds.Count > 0 && measurement.Nanoseconds.All(time => time > 0 && double.IsFinite(time)) : measurement.Nanoseconds.Count == 0);
}
