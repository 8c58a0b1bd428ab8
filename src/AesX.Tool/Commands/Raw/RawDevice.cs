using System.CommandLine;
using System.Globalization;
using AesX.Gpu;
using AesX.Hazmat;
using AesX.Tool.Options;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands.Raw;

/// <summary>
/// <c>--device</c> and <c>--buffer-size</c>. Only this class's instance methods name a type of AesX.Gpu, so a run on
/// the CPU loads neither that nor ILGPU.
/// </summary>
internal sealed class RawDevice(RawDevice.Kind kind, string? bufferSize)
{
    public enum Kind
    {
        Cpu,
        Gpu,
        Auto,
        Hybrid,
    }

    public static ChoiceOption DeviceOption { get; } = new(
        "--device", "For CTR: whether the CPU, a GPU or both do the work.", defaultName: "cpu",
        new("cpu", Kind.Cpu), new("gpu", Kind.Gpu), new("auto", Kind.Auto), new("hybrid", Kind.Hybrid));

    public static Option<string> BufferSizeOption { get; } =
        CommonOptions.Text("--buffer-size", "SIZE", "The bytes in one transfer to a GPU, from 4K to 1G. [default: 8M]");

    /// <summary>Null for the CPU.</summary>
    public static RawDevice? Parse(ParseResult parsed, bool isCtr)
    {
        var kind = (Kind)DeviceOption.Get(parsed);
        if (!isCtr)
        {
            parsed.Forbid("applies only to CTR", kind == Kind.Cpu ? [BufferSizeOption] : [DeviceOption]);
        }

        if (kind == Kind.Cpu)
        {
            parsed.Forbid("needs --device gpu, auto or hybrid", BufferSizeOption);
            return null;
        }

        return new RawDevice(kind, parsed.GetValue(BufferSizeOption));
    }

    public ExitCode Use(Func<CtrEngine, ExitCode> work)
    {
        using GpuCtr gpu = Open();
        ExitCode code = work(gpu);
        if (code == ExitCode.Done && gpu is { Device: not null, Failure: { } failure })
        {
            Messages.Warning($"{failure.Message} The CPU finished the work.");
        }

        return code;
    }

    private GpuCtr Open()
    {
        GpuMode mode = kind switch { Kind.Gpu => GpuMode.Gpu, Kind.Auto => GpuMode.Auto, _ => GpuMode.Hybrid };
        try
        {
            return new GpuCtr(mode, bufferSize is null ? null : ParseSize(bufferSize));
        }
        catch (GpuException exception)
        {
            throw new ToolException(ExitCode.Failure, $"{exception.Message} --device cpu gives the same bytes.");
        }
    }

    private static int ParseSize(string text)
    {
        string unit = text.TrimStart("0123456789".ToCharArray());
        long scale = unit.ToUpperInvariant() switch
        {
            "" or "B" => 1,
            "K" or "KB" or "KIB" => 1 << 10,
            "M" or "MB" or "MIB" => 1 << 20,
            "G" or "GB" or "GIB" => 1 << 30,
            _ => 0,
        };
        bool isNumber = int.TryParse(text[..^unit.Length], NumberStyles.None, CultureInfo.InvariantCulture, out int count);
        long size = isNumber ? count * scale : 0;
        return size >= GpuCtr.MinBufferSize && size <= GpuCtr.MaxBufferSize
            ? (int)size
            : throw ToolException.Usage(
                $"{BufferSizeOption.Name} takes a size from 4K to 1G, such as 65536 or 16M, not '{text}'.");
    }
}
