using AesX.Files.Hazmat;
using AesX.Hazmat;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary>A value of <c>aesx raw --cipher</c>, such as aes-256-ctr.</summary>
internal sealed class RawCipher
{
    public const string Names = "aes-{128,192,256,512,longkey}-{ctr,cbc,ecb}";

    private readonly string _family;

    public RawCipher(string name)
    {
        if (name.ToLowerInvariant().Split('-') is not ["aes", ("128" or "192" or "256" or "512" or "longkey") and string family, ("ctr" or "cbc" or "ecb") and string mode])
        {
            throw ToolException.Usage($"There is no cipher '{name}'. The names are {Names}.");
        }

        Name = name;
        _family = family;
        Mode = mode switch { "ctr" => OpenSslMode.Ctr, "cbc" => OpenSslMode.Cbc, _ => OpenSslMode.Ecb };
    }

    public string Name { get; }

    public OpenSslMode Mode { get; }

    public int IvSize => Mode == OpenSslMode.Ecb ? 0 : _family == "512" ? 64 : 16;

    public int[] KeySizes => _family switch
    {
        "128" => [16],
        "192" => [24],
        "256" => [32],
        "512" => [16, 24, 32, 64, 128],
        _ => [64, 128],
    };

    public bool IsStandard => Warning is null;

    /// <summary>Null for the standard ciphers.</summary>
    public string? Warning => _family switch
    {
        "512" => "AES-512 is a research cipher with known weaknesses. Do not protect real data with it.",
        "longkey" => "Long-key AES is not a standard, and its key is no evidence of more strength.",
        _ => null,
    };

    public bool GainsFromVaes(bool encrypts) => _family != "512" && !(encrypts && Mode == OpenSslMode.Cbc);

    public BlockCipher Create(ReadOnlySpan<byte> key) => _family switch
    {
        "512" => BlockCipher.CreateAes512(key),
        "longkey" => BlockCipher.CreateLongKeyAes(key),
        _ => BlockCipher.CreateAes(key),
    };

    /// <summary>No message repeats the digits, which may be a key.</summary>
    public byte[] ParseHex(string option, string digits, params int[] sizes)
    {
        if (!digits.All(char.IsAsciiHexDigit))
        {
            throw ToolException.Usage($"{option} takes only hex digits, with no spaces or 0x.");
        }

        return digits.Length % 2 == 0 && sizes.Contains(digits.Length / 2)
            ? Convert.FromHexString(digits)
            : throw ToolException.Usage($"{option} for {Name} takes {string.Join(" or ", sizes.Select(size => 2 * size))} hex digits, but this one has {digits.Length}.");
    }
}
