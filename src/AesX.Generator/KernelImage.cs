using System.Diagnostics;
using System.Runtime.InteropServices;
using AesX.Backends.Vaes;
using AesX.Generator.Routines;

namespace AesX.Generator;

/// <summary>One cipher's routines for one width and calling convention.</summary>
/// <param name="Name">The property of the library's <c>KernelImages</c> that holds it.</param>
/// <param name="Bytes">The layout is described at <c>KernelImages</c>.</param>
/// <param name="Entries">Where each <see cref="Routine"/> starts.</param>
internal sealed record KernelImage(string Name, byte[] Bytes, int[] Entries)
{
    public static IEnumerable<KernelImage> AssembleAll()
    {
        Routine[] all = Enum.GetValues<Routine>();
        foreach (Convention convention in Enum.GetValues<Convention>())
        {
            yield return Assemble("Narrow", vectorSize: 32, convention, all, CreateWriter);
            yield return Assemble("Wide", vectorSize: 64, convention, all, CreateWriter);

            // AES-512 has one width, because any processor with wider VAES has GFNI, which is faster.
            yield return Assemble(
                "Aes512", Aes512Writer.VectorSize, convention, [Routine.EncryptEcb, Routine.DecryptEcb],
                (routine, assembler) => new Aes512Writer(assembler, encrypts: routine == Routine.EncryptEcb));
        }
    }

    private static KernelImage Assemble(
        string name, int vectorSize, Convention convention, Routine[] routines,
        Func<Routine, VectorAssembler, RoutineWriter> createWriter)
    {
        int[] entries = new int[routines.Length];
        using var image = new MemoryStream();
        image.SetLength(entries.Length * sizeof(int));
        foreach (Routine routine in routines)
        {
            image.Position = Backends.Bytes.RoundUp((int)image.Length);
            var assembler = new VectorAssembler(vectorSize);
            createWriter(routine, assembler).Write(convention);
            entries[(int)routine] = assembler.AppendTo(image);
        }

        image.Position = 0;
        image.Write(MemoryMarshal.AsBytes(entries.AsSpan()));
        return new KernelImage($"{name}For{convention}", image.ToArray(), entries);
    }

    private static RoutineWriter CreateWriter(Routine routine, VectorAssembler assembler) => routine switch
    {
        Routine.EncryptEcb or Routine.DecryptEcb => new RoutineWriter(assembler, encrypts: routine == Routine.EncryptEcb),
        Routine.DecryptCbc or Routine.DecryptCfb => new ChainedWriter(assembler, isCfb: routine == Routine.DecryptCfb),
        Routine.Ctr32 or Routine.Ctr32LittleEndian => new CtrWriter(assembler, isBigEndian: routine == Routine.Ctr32),
        Routine.EncryptXts or Routine.DecryptXts => new XtsWriter(assembler, encrypts: routine == Routine.EncryptXts),
        Routine.Gcm => new GcmWriter(assembler),
        Routine.EncryptWholeGcm or Routine.DecryptWholeGcm =>
            new WholeGcmWriter(assembler, isEncryption: routine == Routine.EncryptWholeGcm),
        _ => throw new UnreachableException(),
    };
}
