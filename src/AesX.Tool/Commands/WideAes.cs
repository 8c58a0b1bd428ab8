using System.Runtime.CompilerServices;
using AesX.Vaes;

namespace AesX.Tool.Commands;

/// <summary>Turns VAES on for a run that is long enough to win back the assembling of its kernels.</summary>
internal static class WideAes
{
    /// <summary>Enabling takes about as long as it saves on 1 GiB. The rest is a margin for runs that wait for a disk.</summary>
    private const long LeastBytesPerThread = 2L << 30;

    /// <param name="length">The bytes of the whole run, if they are known. A pipe is slower than any back end.</param>
    /// <param name="threads">The most to use, or 0 for all processors.</param>
    public static void EnableIfItPays(long? length, int threads)
    {
        if (length / (threads == 0 ? Environment.ProcessorCount : Math.Min(threads, Environment.ProcessorCount)) >= LeastBytesPerThread)
        {
            Enable();
        }
    }

    // On its own, so that a short run does not even load the assembly.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Enable() => VaesBackend.TryEnable();
}
