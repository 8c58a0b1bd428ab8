using AesX.Files.Hazmat;
using AesX.Hazmat;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands.Raw;

/// <summary>A value of <c>aesx raw --cipher</c>, such as aes-256-ctr: a family and one of its modes.</summary>
internal sealed class RawCipher
{
    private const string Gcm = "gcm", EveryMode = $"ctr,cbc,ecb,cfb,cfb8,ofb,{Gcm}";
    private const int GcmIvSize = 12;

    private const string Aes512Warning =
        "AES-512 is a research cipher with known weaknesses. Do not protect real data with it.";

    private const string LongKeyWarning = "Long-key AES is not a standard, and its key is no evidence of more strength.";

    // Parsing, checks, messages and the help all follow from a row. A mode is GCM or a name in OpenSslMode.
    private static readonly Family[] Families =
    [
        new("aes-128", EveryMode, [16], BlockSize: 16, BlockCipher.CreateAes, OpenSslAlias: "aes128"),
        new("aes-192", EveryMode, [24], BlockSize: 16, BlockCipher.CreateAes, OpenSslAlias: "aes192"),
        new("aes-256", EveryMode, [32], BlockSize: 16, BlockCipher.CreateAes, OpenSslAlias: "aes256"),
        new("rijndael-256", "cbc,ecb", [16, 24, 32], BlockSize: 32, BlockCipher.CreateRijndael256),
        new("aes-512", "ctr,cbc,ecb", [16, 24, 32, 64, 128], BlockSize: 64, BlockCipher.CreateAes512, Warning: Aes512Warning),
        new("aes-longkey", "ctr,cbc,ecb", [64, 128], BlockSize: 16, BlockCipher.CreateLongKeyAes, Warning: LongKeyWarning),
    ];

    private readonly Family _family;

    private RawCipher(Family family, string mode)
    {
        (_family, Name) = (family, $"{family.Name}-{mode}");
        Mode = mode == Gcm ? null : Enum.Parse<OpenSslMode>(mode, ignoreCase: true);
    }

    /// <summary>A line of help for each family.</summary>
    public static IEnumerable<string> Patterns => Families.Select(family =>
        family.Pattern + (family.OpenSslAlias is null ? "" : $", and {family.OpenSslAlias} for CBC"));

    public static string[] Names =>
        [.. from family in Families from mode in family.Modes.Split(',') select $"{family.Name}-{mode}"];

    public string Name { get; }

    /// <summary>Null for GCM, which <c>openssl enc</c> does not have.</summary>
    public OpenSslMode? Mode { get; }

    public bool IsGcm => Mode is null;

    public bool HasPadding => Mode is OpenSslMode.Cbc or OpenSslMode.Ecb;

    public int IvSize => IsGcm ? GcmIvSize : Mode == OpenSslMode.Ecb ? 0 : _family.BlockSize;

    public int[] KeySizes => _family.KeySizes;

    /// <summary>Only what <c>openssl enc</c> has gets its layout for passphrases.</summary>
    public bool TakesPassphrase => _family.OpenSslAlias is not null && !IsGcm;

    /// <summary>Null unless it is a research cipher.</summary>
    public string? Warning => _family.Warning;

    public static RawCipher Parse(string name)
    {
        string lower = name.ToLowerInvariant();
        foreach (Family family in Families)
        {
            foreach (string mode in family.Modes.Split(','))
            {
                string? alias = mode == "cbc" ? family.OpenSslAlias : mode == Gcm ? $"id-{family.OpenSslAlias}-{Gcm}" : null;
                if (lower == $"{family.Name}-{mode}" || lower == alias)
                {
                    return new RawCipher(family, mode);
                }
            }
        }

        throw ToolException.Usage(
            $"There is no cipher '{name}'. The names are {string.Join(", ", Families.Select(family => family.Pattern))}.");
    }

    public BlockCipher Create(ReadOnlySpan<byte> key) => _family.Create(key);

    private sealed record Family(
        string Name, string Modes, int[] KeySizes, int BlockSize, Func<ReadOnlySpan<byte>, BlockCipher> Create,
        string? OpenSslAlias = null, string? Warning = null)
    {
        public string Pattern => $"{Name}-{{{Modes}}}";
    }
}
