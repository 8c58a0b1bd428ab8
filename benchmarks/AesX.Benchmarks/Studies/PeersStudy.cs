using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Security.Cryptography;
using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using Org.BouncyCastle.Crypto;
using static AesX.Benchmarks.Contenders.PeerModes;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-256 in each mode on one thread, beside the other libraries.</summary>
public class PeersStudy : Study
{
    internal const string StudyName = "peers";
    internal const int KeyBits = 256;

    internal static readonly string[] Peers = [DotNet, BouncyCastle, Sodium, OpenSslName], Subjects = [Ours, OursWithVaes, .. Peers];

    private static readonly int[] Sizes = [.. Enumerable.Range(0, 12).Select(step => 16 << (2 * step))];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() =>
        from mode in Enum.GetValues<PeerMode>()
        from bytes in Sizes
        from subject in Subjects
        select new StudyCase(Id(mode.Name(KeyBits), subject, bytes) with { Missing = mode.ExplainMissing(subject) }, () => Start(mode, subject, bytes));

    // In one process the JIT would favour the back end that it met first.
    internal override string GetProcessKey(StudyCase found) => $"{found.Id.Work} {found.Id.Subject == OursWithVaes}";

    private static string Describe(string subject) => subject switch
    {
        DotNet => RuntimeInformation.FrameworkDescription + (OperatingSystem.IsLinux() ? $" on OpenSSL {DescribeSystemOpenSsl()}" : ""),
        BouncyCastle => $"BouncyCastle {FileVersionInfo.GetVersionInfo(typeof(AesUtilities).Assembly.Location).ProductVersion?.Split('+')[0]}",
        Sodium => SodiumGcmContender.Version,
        OpenSslName => OpenSsl.Version,
        _ => EngineOf(subject).Gcm.Name,
    };

    [SupportedOSPlatform("linux")]
    private static string DescribeSystemOpenSsl()
    {
        long version = SafeEvpPKeyHandle.OpenSslVersion;
        return $"{version >> 28}.{(version >> 20) & 0xFF}.{(version >> (version >> 28 >= 3 ? 4 : 12)) & 0xFF}";
    }

    private static Workload Start(PeerMode mode, string subject, int bytes)
    {
        var race = new Race(bytes);
        IContender contender = mode.Enter(race, subject, KeyBits, bytes);
        return new Workload(() => race.Run(contender), Describe(subject), race);
    }
}
