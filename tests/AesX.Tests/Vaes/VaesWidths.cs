using AesX.Backends.Vaes;
using AesX.Backends.X86;
using AesX.Dispatch;

namespace AesX.Tests.Vaes;

internal static class VaesWidths
{
    /// <summary>Each width that runs here. A test that asks is skipped if none does.</summary>
    public static ModeEngine[] Require()
    {
        RequireProcessor();
        ModeEngine[] engines = [.. Engines.All(16).Where(engine => engine.Name.StartsWith("x86-vaes", StringComparison.Ordinal))];
        Assert.Equal(Pclmul512.IsSupported ? 2 : 1, engines.Length);
        return engines;
    }

    /// <summary>The images that this processor can run, for one calling convention.</summary>
    public static IEnumerable<Image> RequireImages(bool isForWindows)
    {
        RequireProcessor();
        return Image.All.Where(image => image.IsForWindows == isForWindows && (image.VectorSize == 32 || Pclmul512.IsSupported));
    }

    /// <summary>Maps nothing.</summary>
    public static void RequireProcessor() =>
        Prerequisite.Require(VaesSupport.ExplainMissing() is null, "a processor with VAES");
}
