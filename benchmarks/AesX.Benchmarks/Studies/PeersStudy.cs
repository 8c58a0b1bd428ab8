using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Security.Cryptography;
using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using Org.BouncyCastle.Crypto;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-256 in each mode on one thread, beside the other libraries.</summary>
public class PeersStudy : Study
{
    internal const string StudyName = "peers", Ours = "AesX", DotNet = ".NET", BouncyCastle = "BouncyCastle", Sodium = "libsodium", OpenSslName = "OpenSSL";
    internal const string GcmEncryption = "AES-256-GCM encryption", GcmDecryption = "AES-256-GCM decryption";

    internal static readonly string[] Subjects = [Ours, DotNet, BouncyCastle, Sodium, OpenSslName];

    private const int KeyBits = 256;

    private static readonly int[] Sizes = [.. Enumerable.Range(0, 12).Select(step => 16 << (2 * step))];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() =>
    [
        .. from work in (GcmWork[])[GcmWork.Encrypt, GcmWork.Decrypt]
           from bytes in Sizes
           from subject in Subjects
           let id = Id(work == GcmWork.Encrypt ? GcmEncryption : GcmDecryption, subject, bytes) with { Missing = ExplainMissing(subject, work: null) }
           select new StudyCase(id, () => StartGcm(subject, work, bytes)),
        .. from work in Enum.GetValues<Work>()
           from bytes in Sizes
           from subject in Subjects
           select new StudyCase(Id(work.Name(KeyBits), subject, bytes) with { Missing = ExplainMissing(subject, work) }, () => Start(subject, work, bytes)),
    ];

    internal override string GetProcessKey(StudyCase found) => found.Id.Work;

    /// <param name="subject">The library.</param>
    /// <param name="work">Null for GCM.</param>
    private static string? ExplainMissing(string subject, Work? work) => (subject, work) switch
    {
        (DotNet, Work.Ctr) => ".NET has no CTR.",
        (DotNet, null) when !AesGcm.IsSupported => ".NET has no GCM on this platform.",
        (Sodium, null) => SodiumGcmContender.Missing,
        (Sodium, _) => "libsodium has AES only as GCM.",
        (OpenSslName, _) => OpenSsl.Missing,
        _ => null,
    };

    private static string? Describe(string subject) => subject switch
    {
        DotNet => RuntimeInformation.FrameworkDescription + (OperatingSystem.IsLinux() ? $" on OpenSSL {DescribeSystemOpenSsl()}" : ""),
        BouncyCastle => $"BouncyCastle {FileVersionInfo.GetVersionInfo(typeof(AesUtilities).Assembly.Location).ProductVersion?.Split('+')[0]}",
        Sodium => SodiumGcmContender.Version,
        OpenSslName => OpenSsl.Version,
        _ => null,
    };

    [SupportedOSPlatform("linux")]
    private static string DescribeSystemOpenSsl()
    {
        long version = SafeEvpPKeyHandle.OpenSslVersion;
        return $"{version >> 28}.{(version >> 20) & 0xFF}.{(version >> (version >> 28 >= 3 ? 4 : 12)) & 0xFF}";
    }

    private static Workload Start(string subject, Work work, int bytes)
    {
        byte[] key = Key(KeyBits), iv = Race.RandomBytes(16);
        IContender Create(string library) => library switch
        {
            Ours => new AesXContender(work, BlockCipher.CreateAes(key), iv),
            DotNet => new DotNetContender(work, key, iv),
            BouncyCastle => new BouncyCastleContender(work, key, iv),
            _ => new OpenSslContender(work, key, iv),
        };
        return Workload.Checked(bytes, Create(subject), Create(subject == Ours ? BouncyCastle : Ours), Describe(subject));
    }

    private static Workload StartGcm(string subject, GcmWork work, int bytes)
    {
        static IContender Create(string library, GcmInputs inputs) => library switch
        {
            Ours => new AesXGcmContender(inputs),
            DotNet => new DotNetGcmContender(inputs),
            BouncyCastle => new BouncyCastleGcmContender(inputs),
            Sodium => new SodiumGcmContender(inputs),
            _ => new OpenSslGcmContender(inputs),
        };
        var inputs = new GcmInputs(work, bytes);
        IContender contender = Create(subject, inputs);
        Workload workload = Workload.Checked(
            bytes, contender, Create(subject == Ours ? BouncyCastle : Ours, new GcmInputs(work, bytes)), Describe(subject) ?? ((AesXGcmContender)contender).Backend);
        inputs.CheckTag();
        return workload;
    }
}
