using System.Runtime.InteropServices;
using AesX.Backends.Vaes;

namespace AesX.Tests.Vaes;

/// <summary>One image of machine code, with the bytes that the library ships.</summary>
internal sealed record Image(string Name, bool IsForWindows, int VectorSize, byte[] Bytes)
{
    public static IReadOnlyList<Image> All { get; } =
    [
        new("Narrow", IsForWindows: false, 32, [.. KernelImages.NarrowForSystemV]),
        new("Narrow", IsForWindows: true, 32, [.. KernelImages.NarrowForWindows]),
        new("Wide", IsForWindows: false, 64, [.. KernelImages.WideForSystemV]),
        new("Wide", IsForWindows: true, 64, [.. KernelImages.WideForWindows]),
        new("Aes512", IsForWindows: false, 32, [.. KernelImages.Aes512ForSystemV]),
        new("Aes512", IsForWindows: true, 32, [.. KernelImages.Aes512ForWindows]),
    ];

    public bool IsAes512 => Name == "Aes512";

    public Routine[] Routines => IsAes512 ? [Routine.EncryptEcb, Routine.DecryptEcb] : Enum.GetValues<Routine>();

    public static Image Find(string name, bool isForWindows) =>
        All.Single(image => image.Name == name && image.IsForWindows == isForWindows);

    public int GetEntry(Routine routine) => MemoryMarshal.Read<int>(Bytes.AsSpan(sizeof(int) * (int)routine));

    /// <summary>A copy in which calling one routine runs another.</summary>
    public Image Redirect(Routine from, Routine to)
    {
        byte[] bytes = [.. Bytes];
        MemoryMarshal.Write(bytes.AsSpan(sizeof(int) * (int)from), GetEntry(to));
        return this with { Bytes = bytes };
    }

    public T Map<T>(Func<nint, T> use)
    {
        Assert.True(ExecutableMemory.TryMap(Bytes, out nint start, out string? refusal), refusal);
        try
        {
            return use(start);
        }
        finally
        {
            ExecutableMemory.Unmap(start, Bytes.Length);
        }
    }
}
