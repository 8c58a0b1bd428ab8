using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using AesX.Backends.Vaes;
using AesX.Backends.X86;
using AesX.Vaes;

namespace AesX.Tests.Vaes;

/// <summary>The code stays mapped as long as the process lasts, so each of these runs again in a process of its own.</summary>
[Trait("Needs", "Vaes")]
public class LoadingTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1), Nonce = new byte[12];

    private static string Widest => Pclmul512.IsSupported ? "x86-vaes-512" : "x86-vaes-256";

    [Fact]
    public void NewKeysGetItWithNoCall() => InFreshProcess(() =>
    {
        Assert.Equal(Widest, NewKeysBackend());
        using var wideBlock = BlockCipher.CreateAes512(new byte[64]);
        Assert.Equal(GfniAes512Kernel.IsSupported ? "x86-gfni" : "x86-vaes-256", wideBlock.Backend);
        Assert.True(VaesBackend.TryEnable(out string? reason));
        Assert.Null(reason);
    });

    [Fact]
    public void OnlyALongInputMapsTheCode()
    {
        Prerequisite.Linux();
        InFreshProcess(() =>
        {
            using AeadCipher gcm = new GcmCipher(Key), xaes = new XaesGcmCipher(Key), siv = new GcmSivCipher(Key);
            using var block = BlockCipher.CreateAes(Key);
            foreach (byte[] input in Enumerable.Range(0, 113).Select(length => new byte[length]))
            {
                Assert.All([gcm, xaes, siv], cipher => cipher.Open(cipher.Seal(input, Nonce), Nonce));
                block.DecryptCbc(block.EncryptCbc(input, Key.AsSpan(..16)), Key.AsSpan(..16));
            }

            Assert.Equal(0, CountMappedImages());
            gcm.Seal(new byte[1000]);
            Assert.Equal(1, CountMappedImages());
        });
    }

    [Fact]
    public void ThreadsThatComeAtOnceKeepOneCopy()
    {
        Prerequisite.Linux();
        InFreshProcess(() =>
        {
            using var start = new Barrier(8);
            Task Run(int _) => Task.Factory.StartNew(
                () =>
                {
                    start.SignalAndWait();
                    AssertGcmIsRight();
                },
                CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
            Task.WaitAll([.. Enumerable.Range(0, 8).Select(Run)]);

            Collect();
            Assert.Equal(1, CountMappedImages());
            AssertGcmIsRight();
        });
    }

    [Fact]
    public void WithoutAvx512ItIsNarrow() =>
        InFreshProcess(() => Assert.Equal("x86-vaes-256", NewKeysBackend()), "DOTNET_EnableAVX512");

    [Fact]
    public void TheRuntimesSwitchesTurnItOff() => InFreshProcess(
        () => AssertRefused("DOTNET_Enable"),
        "DOTNET_EnableHWIntrinsic", "DOTNET_EnableAES", "DOTNET_EnableAVX", "DOTNET_EnableAVX2", "DOTNET_EnableVAES");

    [Fact]
    public void ItsOwnSwitchTurnsItOff() => InFreshProcess(() =>
    {
        AppContext.SetSwitch("AesX.Vaes.IsEnabled", false);

        AssertRefused("AesX.Vaes.IsEnabled");
        using var wideBlock = BlockCipher.CreateAes512(new byte[64]);
        Assert.Equal(GfniAes512Kernel.IsSupported ? "x86-gfni" : "x86-aesni", wideBlock.Backend);
        Assert.True(!OperatingSystem.IsLinux() || CountMappedImages() == 0);
    });

    [Fact]
    public void TheSwitchIsReadOnce() => InFreshProcess(() =>
    {
        AppContext.SetSwitch("AesX.Vaes.IsEnabled", false);
        new GcmCipher(Key).Dispose();
        AppContext.SetSwitch("AesX.Vaes.IsEnabled", true);

        AssertRefused("AesX.Vaes.IsEnabled");
    });

    // With this switch the runtime's own code is writable too, so the filter stops only ours.
    [Fact]
    public void WhereCodeMayNotBeMappedEveryModeRunsOnTheIntrinsics()
    {
        Prerequisite.Linux();
        InFreshProcess(
            () =>
            {
                using var early = new GcmCipher(Key);
                ExecuteFilter.RunOnFilteredThread(ExecuteFilter.ReadAndExecute, () =>
                {
                    LongInputTests.AssertSameAsTheIntrinsics(Dispatch.Engines.Aes);
                    LongInputTests.AssertAes512SameAsTheIntrinsics(Dispatch.Engines.Aes512);
                });

                AssertRefused("may not map executable memory");
                Assert.StartsWith("x86-aesni+", early.Backend);
                Assert.Equal(0, CountMappedImages());
            },
            "DOTNET_EnableWriteXorExecute");
    }

    [Fact]
    public void CodeThatGivesAWrongAnswerIsNeverUsed()
    {
        VaesWidths.RequireProcessor();

        Assert.False(MachineCode<Faulty>.IsReady);
        Assert.Contains("wrong answer", MachineCode<Faulty>.Load());
    }

    [Fact]
    public void TheCodeIsNeverWritableAndExecutable()
    {
        Prerequisite.Linux();
        InFreshProcess(() =>
            ExecuteFilter.RunOnFilteredThread(ExecuteFilter.WriteAndExecute, () => Assert.True(VaesBackend.TryEnable())));
    }

    [Fact]
    public void UnloadingAContextUnmapsItsCode()
    {
        Prerequisite.Linux();
        InFreshProcess(() =>
        {
            WeakReference context = EncryptInACollectibleContext();
            for (int attempt = 0; attempt < 20 && (context.IsAlive || CountMappedImages() > 0); attempt++)
            {
                Collect();
            }

            Assert.Equal((false, 0), (context.IsAlive, CountMappedImages()));
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference EncryptInACollectibleContext()
    {
        var context = new AssemblyLoadContext("plug-in", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(GcmCipher).Assembly.Location);
        Type[] parameters = [.. Enumerable.Repeat(typeof(ReadOnlySpan<byte>), 3)];
        Encrypt encrypt = copy.GetType(typeof(Cobblestone).FullName!)!.GetMethod(nameof(Cobblestone.Encrypt), parameters)!
            .CreateDelegate<Encrypt>();
        encrypt(Key, new byte[5000], []);
        context.Unload();

        // Code that is still reachable goes on working.
        Collect();
        Assert.Equal(1, CountMappedImages());
        Assert.Equal(new byte[10], Cobblestone.Decrypt(Key, encrypt(Key, new byte[10], [])));
        encrypt(Key, new byte[5000], []);
        return new WeakReference(context, trackResurrection: true);
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>Searches the process's executable memory that belongs to no file for the start of AES's image.</summary>
    private static unsafe int CountMappedImages()
    {
        byte[] start = Image.Find(Pclmul512.IsSupported ? "Wide" : "Narrow", isForWindows: false).Bytes[..256];
        return File.ReadLines("/proc/self/maps")
            .Select(line => line.Split([' ', '-'], StringSplitOptions.RemoveEmptyEntries))
            .Where(fields => fields is [_, _, "r", "xp", _, _, "0"])
            .Select(fields => (From: Convert.ToInt64(fields[0], 16), To: Convert.ToInt64(fields[1], 16)))
            .Sum(range => new ReadOnlySpan<byte>((void*)range.From, (int)(range.To - range.From)).Count(start));
    }

    private static void AssertGcmIsRight()
    {
        using var cipher = new GcmCipher(Key);
        byte[] plaintext = TestData.Random(5000, seed: 2);
        Assert.Equal(Reference.ReferenceAeads.Gcm(Key, Nonce, plaintext, []), cipher.EncryptJoined(Nonce, plaintext, []));
    }

    private static string NewKeysBackend()
    {
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        return cipher.Backend;
    }

    private static void AssertRefused(string cause)
    {
        Assert.False(VaesBackend.TryEnable(out string? reason));
        Assert.Contains(cause, reason);
        Assert.DoesNotContain("vaes", NewKeysBackend());
        AssertGcmIsRight();
    }

    private static void InFreshProcess(Action test, params string[] switches)
    {
        if (!FreshProcess.IsCurrent)
        {
            VaesWidths.RequireProcessor();
        }

        // The fresh process runs the test once, whichever switch it was started with.
        foreach (string? off in FreshProcess.IsCurrent ? [null] : switches.DefaultIfEmpty())
        {
            FreshProcess.Run(test, off is null ? [] : [(off, "0")]);
        }
    }

    private delegate byte[] Encrypt(ReadOnlySpan<byte> key, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> context);

    private readonly struct Faulty : IKernelImage
    {
        public static ReadOnlySpan<byte> Image =>
            Vaes.Image.Find("Aes512", OperatingSystem.IsWindows()).Redirect(Routine.DecryptEcb, Routine.EncryptEcb).Bytes;

        public static unsafe bool GivesKnownAnswers(byte* code) => VaesAes512Kernel.GivesKnownAnswers(code);
    }
}
