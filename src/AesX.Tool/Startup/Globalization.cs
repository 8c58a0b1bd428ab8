using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using AesX.Tool.Systems;

namespace AesX.Tool.Startup;

/// <summary>
/// Where ICU is missing, as in a slim container, .NET ends the process at the first call that touches a culture. The
/// tool needs ICU only to normalise a passphrase, so it turns to .NET's invariant mode where there is no ICU.
/// </summary>
internal static partial class Globalization
{
    /// <summary>The runtime reads the setting once, so this must come before anything else.</summary>
    public static void Choose()
    {
        if (!HostSystem.Current.MayLackIcu || HasIcu())
        {
            UseInvariantCulture();
        }
        else
        {
            AppContext.SetSwitch("System.Globalization.Invariant", true);
        }
    }

    // Messages and numbers are then the same in every locale.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void UseInvariantCulture() =>
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;

    // The runtime's own search, since no other would agree with it on every system.
    private static bool HasIcu()
    {
        try
        {
            return LoadIcu() != 0;
        }
        catch (TypeLoadException)
        {
            // A later runtime may name it otherwise. Then it decides for itself.
            return true;
        }
    }

    [LibraryImport("libSystem.Globalization.Native", EntryPoint = "GlobalizationNative_LoadICU")]
    private static partial int LoadIcu();
}
