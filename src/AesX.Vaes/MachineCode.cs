using System.Diagnostics;
using AesX.Vaes.Routines;

namespace AesX.Vaes;

internal enum Convention
{
    SystemV,
    Windows,
}

/// <summary>Every routine for one width. The bytes run at any address that starts a cache line.</summary>
/// <param name="Bytes">The routines, each after its constants.</param>
/// <param name="Entries">Where each <see cref="Routine"/> starts.</param>
internal sealed record MachineCode(byte[] Bytes, int[] Entries)
{
    public static Convention NativeConvention => OperatingSystem.IsWindows() ? Convention.Windows : Convention.SystemV;

    public static MachineCode Assemble(int vectorSize, Convention convention)
    {
        using var image = new MemoryStream();
        int[] entries = new int[(int)Routine.Gcm + 1];
        for (int routine = 0; routine < entries.Length; routine++)
        {
            image.Position = (image.Length + Backends.Bytes.CacheLine - 1) & -Backends.Bytes.CacheLine;
            var assembler = new VectorAssembler(vectorSize);
            CreateWriter((Routine)routine, assembler).Write(convention);
            entries[routine] = assembler.AppendTo(image);
        }

        return new MachineCode(image.ToArray(), entries);
    }

    private static RoutineWriter CreateWriter(Routine routine, VectorAssembler assembler) => routine switch
    {
        Routine.EncryptEcb or Routine.DecryptEcb => new RoutineWriter(assembler, encrypts: routine == Routine.EncryptEcb),
        Routine.DecryptCbc => new CbcWriter(assembler),
        Routine.Ctr32 or Routine.Ctr32LittleEndian => new CtrWriter(assembler, isBigEndian: routine == Routine.Ctr32),
        Routine.EncryptXts or Routine.DecryptXts => new XtsWriter(assembler, encrypts: routine == Routine.EncryptXts),
        Routine.Gcm => new GcmWriter(assembler),
        _ => throw new UnreachableException(),
    };
}
