using System.Diagnostics.CodeAnalysis;
using System.Runtime.Intrinsics;
using AesX.Backends.Vaes;
using AesX.Backends.X86;

namespace AesX.Vaes;

/// <summary>
/// The machine code for the 256- and 512-bit AES instructions (VAES), which speeds up long inputs and changes no output.
/// AesX maps it by itself at the first long input, except under Native AOT.
/// </summary>
public static class VaesBackend
{
    /// <inheritdoc cref="TryEnable(out string?)"/>
    public static bool TryEnable() => TryEnable(out _);

    /// <summary>
    /// Maps and checks the machine code now. A Native AOT program needs this call to get VAES. Any other program needs
    /// it only to learn the reason why it has none.
    /// </summary>
    /// <param name="reason">Why this process cannot use VAES, or null.</param>
    /// <returns>Whether all keys use it, those that exist already included. If not, they use the intrinsics.</returns>
    /// <remarks>
    /// Any thread may call it, and later calls repeat the first one's answer. It cannot overrule the
    /// <c>AesX.Vaes.IsEnabled</c> switch.
    /// </remarks>
    public static bool TryEnable([NotNullWhen(false)] out string? reason)
    {
        reason = VaesSupport.IsSwitchedOn
            ? VaesSupport.ExplainMissing() ?? Load()
            : $"The switch {VaesSupport.Switch} is false.";
        return reason is null;
    }

    private static string? Load()
    {
        if (!GfniAes512Kernel.IsSupported)
        {
            // A cipher's Backend tells if this fails. The answer is about AES itself.
            _ = MachineCode<VaesAes512Kernel>.Load();
        }

        return Pclmul512.IsSupported
            ? MachineCode<VaesKernel<Vector512<ulong>, Pclmul512>>.Load()
            : MachineCode<VaesKernel<Vector256<ulong>, Pclmul256>>.Load();
    }
}
