using AesX.Modes;
using AesX.Vaes;

namespace AesX.Tests.Vaes;

internal static class VaesWidths
{
    /// <summary>Each width that runs here. A test that asks is skipped if none does.</summary>
    public static ModeEngine[] Require()
    {
        RequireProcessor();
        Assert.Null(VaesEngines.Widest.Reason);
        return [.. VaesEngines.Supported];
    }

    /// <summary>Loads nothing.</summary>
    public static void RequireProcessor() => Prerequisite.Require(ProcessorSupport.ExplainMissing() is null, "a processor with VAES");
}
