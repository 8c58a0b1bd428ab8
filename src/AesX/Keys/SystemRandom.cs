// On Linux, RandomNumberGenerator is OpenSSL's generator, whose state lies in the process. Every process that is
// restored from one snapshot goes on from the same state, and would draw the same keys, salts and nonces. The kernel's
// generator is not part of a process's snapshot, and reseeds when a hypervisor tells it of a restore. So its bytes
// are added by XOR, which leaves the result as good as the better of the two.

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using AesX.Backends;

namespace AesX.Keys;

/// <summary>The one source of random bytes in AesX's packages.</summary>
[UsedByPackages]
internal static unsafe partial class SystemRandom
{
    /// <summary>The longest key. A batch of nonces repeats the kernel's bytes, which still sets clones apart.</summary>
    private const int MostFromKernel = 128;

    private static bool s_asksKernel = OperatingSystem.IsLinux();

    public static byte[] GetBytes(int count)
    {
        byte[] bytes = new byte[count];
        Fill(bytes);
        return bytes;
    }

    [SuppressMessage("ApiDesign", "RS0030", Justification = "This is the one place that may call it.")]
    public static void Fill(Span<byte> bytes)
    {
        RandomNumberGenerator.Fill(bytes);
        Span<byte> mask = stackalloc byte[MostFromKernel];
        mask = mask[..Math.Min(bytes.Length, MostFromKernel)];
        if (OperatingSystem.IsLinux() && TryAskKernel(mask))
        {
            XorRepeated(bytes, mask);
            Bytes.ClearFinishedFrames();
        }

        CryptographicOperations.ZeroMemory(mask);
    }

    [MethodImpl(Jit.Root)]
    private static void XorRepeated(Span<byte> bytes, ReadOnlySpan<byte> mask)
    {
        fixed (byte* start = bytes, repeated = mask)
        {
            for (int done = 0, part; done < bytes.Length; done += part)
            {
                part = Math.Min(bytes.Length - done, mask.Length);
                Bytes.Xor(start + done, repeated, start + done, part);
            }
        }
    }

    // Up to 256 bytes come whole or not at all. A sandbox may refuse the call, and a static executable cannot find it.
    private static bool TryAskKernel(Span<byte> mask)
    {
        try
        {
            fixed (byte* start = mask)
            {
                return s_asksKernel && GetRandom(start, mask.Length, flags: 0) == mask.Length;
            }
        }
        catch (TypeLoadException)
        {
            return s_asksKernel = false;
        }
    }

    [LibraryImport("libc", EntryPoint = "getrandom")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial nint GetRandom(byte* buffer, nint length, uint flags);
}
