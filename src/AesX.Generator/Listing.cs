using AesX.Backends.Vaes;
using Iced.Intel;

namespace AesX.Generator;

/// <summary>The disassembly of every routine, with each instruction's offset in its image.</summary>
internal static class Listing
{
    public static string Write(IEnumerable<KernelImage> images)
    {
        using var text = new StringWriter();
        var formatter = new IntelFormatter();
        var line = new StringOutput();
        foreach (KernelImage image in images)
        {
            foreach ((int routine, int entry) in image.Entries.Index())
            {
                text.WriteLine($"; {image.Name}, {(Routine)routine}");
                var decoder = Decoder.Create(64, image.Bytes[entry..], (ulong)entry);
                Instruction instruction;
                do
                {
                    instruction = decoder.Decode();
                    formatter.Format(instruction, line);
                    text.WriteLine($"{instruction.IP:X4}  {line.ToStringAndReset()}");
                }
                while (instruction.FlowControl is not (FlowControl.Return or FlowControl.Exception));
                text.WriteLine();
            }
        }

        return text.ToString();
    }
}
