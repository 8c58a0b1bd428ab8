using System.Runtime.CompilerServices;

namespace AesX.Backends;

/// <summary>The two ways in which hot code is compiled.</summary>
internal static class Jit
{
    /// <summary>
    /// A loop with its own inlining budget and registers, optimised on its first call. It must read no static
    /// field that has an initialiser: code compiled this way keeps a class-initialisation check for each. Whatever handles a
    /// key is a root too, because unoptimised code leaves copies of its values on the stack.
    /// </summary>
    public const MethodImplOptions Root = MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization;

    /// <summary>A helper that dissolves into a root, so that its vectors stay in registers.</summary>
    public const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
}
