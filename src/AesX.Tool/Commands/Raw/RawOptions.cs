using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files.Hazmat;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;
using static AesX.Tool.Options.CommonOptions;

namespace AesX.Tool.Commands.Raw;

/// <summary>The command line of <c>aesx raw encrypt</c> and <c>aesx raw decrypt</c>.</summary>
internal static class RawOptions
{
    public static Argument<string> File { get; } =
        new("FILE") { Arity = ArgumentArity.ZeroOrOne, Description = "The input. None or - means standard input." };

    public static Option<string> Cipher { get; } =
        new("--cipher") { HelpName = "NAME", Description = "One of the ciphers below, such as aes-256-cbc.", Required = true };

    public static Option<string> Key { get; } = Text("--key", "HEX", "The key. Other users can see it in the process list.");

    public static Option<string> Iv { get; } =
        Text("--iv", "HEX", "With a key: the IV, CTR's first counter or GCM's nonce. Never reuse it with the same key.");

    public static Option<bool> IvPrefix { get; } =
        Flag("--iv-prefix", "With a key: the IV stands before the ciphertext, and is random when encrypting.");

    public static ChoiceOption Kdf { get; } = new(
        "--kdf", "How a passphrase becomes a key. Choose evp for openssl enc without -pbkdf2.", defaultName: "pbkdf2",
        new("pbkdf2", OpenSslKdf.Pbkdf2), new("evp", OpenSslKdf.EvpBytesToKey));

    public static NumberOption Iterations { get; } =
        new("--iterations", "N", "The number of PBKDF2 iterations. [default: 10000]", 1, int.MaxValue);

    public static ChoiceOption Digest { get; } = new(
        "--digest", "The hash function for --kdf.", defaultName: "sha256",
        new("sha256", HashAlgorithmName.SHA256), new("sha512", HashAlgorithmName.SHA512),
        new("sha1", HashAlgorithmName.SHA1), new("md5", HashAlgorithmName.MD5),
        new("sha224", new HashAlgorithmName("SHA224")), new("sha384", HashAlgorithmName.SHA384));

    public static NumberOption SaltLength { get; } =
        new("--salt-length", "N", "The length of PBKDF2's salt in bytes, as with openssl's -saltlen. [default: 8]", 1, 16);

    public static Option<string> Salt { get; } =
        Text("--salt", "HEX", "Use this salt and no header, as with OpenSSL 3's -S.");

    public static Option<bool> NoSalt { get; } = Flag("--no-salt", "Use no salt and no header, as with openssl's -nosalt.");

    public static ChoiceOption Padding { get; } = new(
        "--padding", "How CBC and ECB fill the last block. PHP's mcrypt used zeros.", defaultName: "pkcs7",
        new("pkcs7", PaddingMode.PKCS7), new("zeros", PaddingMode.Zeros), new("none", PaddingMode.None));

    public static Option<bool> NoPadding { get; } = Flag("--no-padding", "The same as --padding none.");

    public static Option<bool> Base64 { get; } =
        Flag("--base64", "The ciphertext is base64. Decrypting also takes the URL alphabet, and missing padding.");

    public static Option<bool> NoWrap { get; } = Flag("--no-wrap", "Write base64 as one line, not in 64 columns.");

    public static Option<bool> Unchecked { get; } =
        Flag("--unchecked", "Continue even if the input or the passphrase file almost certainly gives a wrong result.");

    public static void AddTo(Command command)
    {
        command.Add(File);
        command.AddOptions(CommonOptions.Output, Cipher, Key, Iv, IvPrefix);
        SecretFlags.Current.AddTo(command);
        command.AddOptions(Kdf, Iterations, Digest, SaltLength, Salt, NoSalt, Padding, NoPadding, Base64, NoWrap, Unchecked);
        command.AddOptions(RawDevice.DeviceOption, RawDevice.BufferSizeOption, Force, Threads, Quiet);
    }

    /// <summary>OpenSSL's <c>-k</c> takes the password itself, so what follows it here must not appear in an error.</summary>
    public static void RefusePasswordAsKeyFile(ParseResult parsed)
    {
        NameOption keyFile = SecretFlags.Current.KeyFile;
        if (parsed.GetResult(keyFile)?.IdentifierToken?.Value == "-k" &&
            keyFile.Get(parsed) is { } name and not Input.Standard && FileStatus.TryOf(name) is null)
        {
            throw ToolException.Usage(
                "-k is --key-file here, and there is no such file. For the password of openssl's -k, " +
                "use --passphrase-env or --passphrase-file, or leave it out to be asked. For its -K, use --key.");
        }
    }

    public static PaddingMode GetPadding(ParseResult parsed, RawCipher cipher)
    {
        if (parsed.Has(NoPadding))
        {
            parsed.Forbid("and --no-padding exclude each other", Padding);
            return PaddingMode.None;
        }

        var padding = (PaddingMode)Padding.Get(parsed);
        if (padding != PaddingMode.None && !cipher.HasPadding)
        {
            parsed.Forbid("applies only to CBC and ECB", Padding);
            return PaddingMode.None;
        }

        return padding;
    }

    /// <summary>For a run with a key. It is empty in ECB, and with <c>--iv-prefix</c>.</summary>
    public static byte[] GetIv(ParseResult parsed, RawCipher cipher, bool encrypts)
    {
        if (cipher.IvSize == 0)
        {
            parsed.Forbid($"must be left out: {cipher.Name} has no IV", Iv, IvPrefix);
            return [];
        }

        if (parsed.Has(IvPrefix))
        {
            parsed.Forbid("and --iv-prefix exclude each other", Iv);
            return [];
        }

        string digits = parsed.GetValue(Iv) ?? throw ToolException.Usage(
            $"{cipher.Name} needs --iv, with {2 * cipher.IvSize} hex digits, or --iv-prefix.");
        if (!cipher.IsGcm)
        {
            return parsed.GetHex(Iv, cipher.Name, [cipher.IvSize]);
        }

        // GCM defines a nonce of any length, and many programs use 16 bytes. A short one is for reading only.
        int least = encrypts ? cipher.IvSize : 1;
        return digits.Length % 2 == 0 && digits.Length / 2 >= least
            ? parsed.GetHex(Iv, cipher.Name, [digits.Length / 2])
            : throw ToolException.Usage(
                $"--iv for {cipher.Name} takes {2 * least} or more hex digits in pairs, but this one has {digits.Length}.");
    }
}
