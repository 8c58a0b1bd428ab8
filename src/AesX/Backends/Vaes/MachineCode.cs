using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;

namespace AesX.Backends.Vaes;

/// <summary>One of the <see cref="KernelImages"/>, with the check that it must pass before any key uses it.</summary>
internal unsafe interface IKernelImage
{
    /// <summary>For this system's calling convention.</summary>
    static abstract ReadOnlySpan<byte> Image { get; }

    static abstract bool GivesKnownAnswers(byte* code);
}

/// <summary>Maps an image when it is first needed, and keeps it until this copy of AesX is unloaded.</summary>
internal static unsafe class MachineCode<TImage>
    where TImage : struct, IKernelImage
{
    // It has no initialiser, so the kernels read it with no check that the class is initialised.
    private static Attempt? s_attempt;

    /// <summary>Valid once <see cref="IsReady"/> has been true.</summary>
    public static byte* Start
    {
        [MethodImpl(Jit.Inline)]
        get => (byte*)s_attempt!.Code;
    }

    /// <summary>
    /// Whether the code can run. If not, the caller uses the intrinsics. Asking maps the code, except under Native AOT:
    /// such a program may have been chosen because it makes no code, so it has to call <see cref="Load"/> itself.
    /// </summary>
    public static bool IsReady
    {
        [MethodImpl(Jit.Inline)]
        get => s_attempt is { Refusal: null } || (RuntimeFeature.IsDynamicCodeCompiled && Load() is null);
    }

    /// <summary>Returns why the code cannot run, or null. Only the first call tries; later ones repeat its answer.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static string? Load()
    {
        if (s_attempt is null)
        {
            // Threads that come at once each map a copy, so that none has to wait. The collector frees all but the first.
            Interlocked.CompareExchange(ref s_attempt, new Attempt(), null);
        }

        return s_attempt.Refusal;
    }

    /// <summary>
    /// The static field keeps this object alive while any code of this copy of AesX is running or reachable. So it is
    /// finalized when a collectible load context has been unloaded.
    /// </summary>
    private sealed class Attempt : CriticalFinalizerObject
    {
        public Attempt()
        {
            if (!ExecutableMemory.TryMap(TImage.Image, out nint code, out string? refusal))
            {
                Refusal = refusal;
            }
            else if (TImage.GivesKnownAnswers((byte*)code))
            {
                Code = code;
            }
            else
            {
                Refusal = "The VAES kernels gave a wrong answer here.";
                ExecutableMemory.Unmap(code, TImage.Image.Length);
            }
        }

        ~Attempt()
        {
            if (s_attempt == this && Refusal is null)
            {
                // Another finalizer may have revived a cipher and handed it to a thread. So this pass only sends new
                // calls to the intrinsics. The next pass comes when no call is running, and unmaps the code.
                Refusal = "AesX has been unloaded.";
                GC.ReRegisterForFinalize(this);
            }
            else if (Code != 0)
            {
                ExecutableMemory.Unmap(Code, TImage.Image.Length);
            }
        }

        public nint Code { get; }

        public string? Refusal { get; private set; }
    }
}
