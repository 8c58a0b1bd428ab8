using AesX.Modes;
using AesX.Vaes;

namespace AesX.Benchmarks.Contenders;

/// <summary>The back end that <see cref="VaesBackend.TryEnable()"/> would set. That cannot be undone, so the suite gives it to single keys.</summary>
internal static class WideBackend
{
    /// <summary>Why it cannot run here.</summary>
    public static string? Missing => VaesEngines.Widest.Reason;

    public static ModeEngine Engine => VaesEngines.Widest.Engine ?? throw new InvalidOperationException(Missing);
}
