using System.Runtime.InteropServices;

namespace AesX.Tests;

/// <summary>A fork that OpenSSL cannot notice stands for two restores of one snapshot.</summary>
public unsafe class SnapshotTests
{
    private const int Length = 12;

    private const string ConstantProcessId = """
        #include <sys/syscall.h>
        #include <unistd.h>
        pid_t getpid(void) { static pid_t first; return first ? first : (first = syscall(SYS_getpid)); }
        """;

    [Fact]
    public void RestoredClonesDrawDifferentBytes()
    {
        using CLibrary? shim = FreshProcess.IsCurrent ? null : new("getpid.so", ConstantProcessId);

        // The clone has one thread, so it must need neither the collector nor the background compiler.
        FreshProcess.Run(
            CompareClones, ("LD_PRELOAD", shim?.FilePath ?? ""), ("DOTNET_TieredCompilation", "0"),
            ("DOTNET_EnableWriteXorExecute", "0"), ("DOTNET_GCgen0size", "10000000"));
    }

    private static void CompareClones()
    {
        byte[] key = new byte[32];
        using var gcm = new GcmCipher(key);
        using var xaes = new XaesGcmCipher(key);
        using var aes = BlockCipher.CreateAes(key);
        Func<byte[]>[] draws =
        [
            () => RandomNumberGenerator.GetBytes(Length),
            () => gcm.Seal([]),

            // From a batch, and from the part of a nonce that the clock does not touch.
            () => Enumerable.Range(0, 50).Select(_ => xaes.Seal([])).ToArray()[^1][Length..],
            () => Cobblestone.Encrypt(key, []),
            () => new ManagedAes().Key,
            () => new ManagedAes().IV,
            () => aes.DecryptEcb(aes.EncryptEcb([], PaddingMode.ISO10126), PaddingMode.None),
        ];

        byte[][] clone = DrawInBoth(draws, out byte[][] original);

        Assert.Equal(original[0], clone[0]);
        Assert.All(Enumerable.Range(1, draws.Length - 1), index => Assert.NotEqual(original[index], clone[index]));
    }

    private static byte[][] DrawInBoth(Func<byte[]>[] draws, out byte[][] original)
    {
        nint libc = NativeLibrary.GetMainProgramHandle();
        var fork = (delegate* unmanaged<int>)NativeLibrary.GetExport(libc, "fork");
        var exit = (delegate* unmanaged<int, void>)NativeLibrary.GetExport(libc, "_exit");
        var wait = (delegate* unmanaged<int, int*, int, int>)NativeLibrary.GetExport(libc, "waitpid");
        var map = (delegate* unmanaged<nint, nint, int, int, int, nint, void*>)NativeLibrary.GetExport(libc, "mmap");
        const int ReadWrite = 3, SharedAndAnonymous = 0x21;
        int size = draws.Length * Length;
        var fromClone = new Span<byte>(map(0, size, ReadWrite, SharedAndAnonymous, -1, 0), size);
        byte[] DrawAll() => [.. draws.SelectMany(draw => draw()[..Length])];
        DrawAll();
        Thread.Sleep(50);

        int clone = fork();
        byte[] drawn = DrawAll();
        if (clone == 0)
        {
            drawn.CopyTo(fromClone);
            exit(0);
        }

        int status = -1;
        Assert.Equal((clone, 0), (wait(clone, &status, 0), status));
        original = [.. drawn.Chunk(Length)];
        return [.. fromClone.ToArray().Chunk(Length)];
    }
}
