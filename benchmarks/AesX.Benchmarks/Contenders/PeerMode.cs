using System.Security.Cryptography;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using AesX.Modes;

namespace AesX.Benchmarks.Contenders;

/// <summary>A mode and a direction, with the contender of each library that has it.</summary>
public enum PeerMode
{
    GcmEncrypt,
    GcmDecrypt,
    Ctr,
    EcbEncrypt,
    EcbDecrypt,
    CbcEncrypt,
    CbcDecrypt,
    XtsEncrypt,
    GcmSivEncrypt,
    Cmac,
}

internal static class PeerModes
{
    public const string Ours = "AesX", OursWithVaes = "AesX with VAES", DotNet = ".NET", BouncyCastle = "BouncyCastle", Sodium = "libsodium", OpenSslName = "OpenSSL";

    /// <summary>As results name it.</summary>
    public static string Name(this PeerMode mode, int keyBits) => $"AES-{keyBits}-{mode.Family()}" +
        (mode is PeerMode.Ctr or PeerMode.Cmac ? "" : mode.ToString().EndsWith("Encrypt", StringComparison.Ordinal) ? " encryption" : " decryption");

    public static ModeEngine EngineOf(string library) => library == OursWithVaes ? WideBackend.Engine : Engines.Aes;

    public static string? ExplainMissing(this PeerMode mode, string library) => (library, mode) switch
    {
        (OursWithVaes, _) => WideBackend.Missing,
        (DotNet, PeerMode.Ctr or PeerMode.XtsEncrypt or PeerMode.GcmSivEncrypt or PeerMode.Cmac) or (BouncyCastle, PeerMode.XtsEncrypt) => $"{library} has no {mode.Family()}.",
        (DotNet, PeerMode.GcmEncrypt or PeerMode.GcmDecrypt) when !AesGcm.IsSupported => ".NET has no GCM on this platform.",
        (Sodium, PeerMode.GcmEncrypt or PeerMode.GcmDecrypt) => SodiumGcmContender.Missing,
        (Sodium, _) => "libsodium has AES only as GCM.",
        (OpenSslName, PeerMode.GcmSivEncrypt) => OpenSslGcmSivContender.Missing,
        (OpenSslName, _) => OpenSsl.Missing,
        _ => null,
    };

    /// <summary>Returns the library's contender, once its output has equalled that of another.</summary>
    public static IContender Enter(this PeerMode mode, Race race, string library, int keyBits, int bytes)
    {
        string oracle = library is Ours or OursWithVaes ? BouncyCastle : Ours;
        if (mode is not (PeerMode.GcmEncrypt or PeerMode.GcmDecrypt))
        {
            return race.Enter(Create(mode, library, keyBits), Create(mode, oracle, keyBits));
        }

        GcmWork work = mode == PeerMode.GcmEncrypt ? GcmWork.Encrypt : GcmWork.Decrypt;
        var inputs = new GcmInputs(work, bytes, keyBits);
        IContender contender = race.Enter(CreateGcm(library, inputs), CreateGcm(oracle, new GcmInputs(work, bytes, keyBits)));
        inputs.CheckTag();
        return contender;
    }

    private static string Family(this PeerMode mode) => mode switch
    {
        PeerMode.GcmSivEncrypt => "GCM-SIV",
        PeerMode.Cmac => "CMAC",
        _ => mode.ToString()[..3].ToUpperInvariant(),
    };

    private static IContender CreateGcm(string library, GcmInputs inputs) => library switch
    {
        DotNet => new DotNetGcmContender(inputs),
        BouncyCastle => new BouncyCastleGcmContender(inputs),
        Sodium => new SodiumGcmContender(inputs),
        OpenSslName => new OpenSslGcmContender(inputs),
        _ => new AesXGcmContender(inputs, EngineOf(library)),
    };

    private static IContender Create(PeerMode mode, string library, int keyBits)
    {
        byte[] key = Race.RandomBytes(keyBits / (mode == PeerMode.XtsEncrypt ? 4 : 8)), iv = Race.RandomBytes(mode == PeerMode.GcmSivEncrypt ? 12 : 16);
        Work Classic() => Enum.Parse<Work>(mode.ToString());
        return (mode, library) switch
        {
            (PeerMode.XtsEncrypt, BouncyCastle) => new XtsOverEcbOracle(key),
            (PeerMode.XtsEncrypt, OpenSslName) => new OpenSslXtsContender(key),
            (PeerMode.XtsEncrypt, _) => new AesXXtsContender(EngineOf(library), key),
            (PeerMode.GcmSivEncrypt, BouncyCastle) => new BouncyCastleGcmSivContender(key, iv),
            (PeerMode.GcmSivEncrypt, OpenSslName) => new OpenSslGcmSivContender(key, iv),
            (PeerMode.GcmSivEncrypt, _) => new AesXGcmSivContender(EngineOf(library), key, iv),
            (PeerMode.Cmac, BouncyCastle) => new BouncyCastleCmacContender(key),
            (PeerMode.Cmac, OpenSslName) => new OpenSslCmacContender(key),
            (PeerMode.Cmac, _) => new AesXCmacContender(EngineOf(library), key),
            (_, DotNet) => new DotNetContender(Classic(), key, iv),
            (_, BouncyCastle) => new BouncyCastleContender(Classic(), key, iv),
            (_, OpenSslName) => new OpenSslContender(Classic(), key, iv),
            _ => new AesXContender(Classic(), new BlockCipher(EngineOf(library), key), iv),
        };
    }
}
