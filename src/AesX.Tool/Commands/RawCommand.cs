using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files.Hazmat;
using AesX.Hazmat;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary><c>aesx raw encrypt</c> and <c>aesx raw decrypt</c>.</summary>
internal sealed class RawCommand(bool encrypts)
{
    private readonly Argument<string> _file = new("FILE") { Arity = ArgumentArity.ZeroOrOne, Description = "The input; none or - is standard input." };
    private readonly Option<string> _cipher = new("--cipher") { HelpName = "NAME", Description = RawCipher.Names, Required = true };
    private readonly Option<string> _key = new("--key") { HelpName = "HEX", Description = "The key. Other users can see it in the process list.", Required = true };
    private readonly Option<string> _iv = CommonOptions.Text("--iv", "HEX", "CBC's IV or CTR's first counter: one block, new for each file.");
    private readonly Option<bool> _noPadding = CommonOptions.Flag("--no-padding", "CBC and ECB without PKCS#7 padding.");

    public static Command Create() => new("raw", "Unauthenticated ciphers, byte-compatible with openssl enc.")
    {
        new RawCommand(encrypts: true).Create("encrypt", "Encrypt with no header and no authentication."),
        new RawCommand(encrypts: false).Create("decrypt", "Decrypt. A wrong key or damage may go unnoticed."),
    };

    private Command Create(string name, string description)
    {
        var command = new Command(name, description)
        {
            _file, CommonOptions.Output, _cipher, _key, _iv, _noPadding, CommonOptions.Force, CommonOptions.Threads, CommonOptions.Quiet,
        };
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private ExitCode Run(ParseResult parsed)
    {
        var name = new RawCipher(parsed.GetRequiredValue(_cipher));
        using BlockCipher cipher = name.Create(name.ParseHex(_key.Name, parsed.GetRequiredValue(_key), name.KeySizes));
        byte[] iv = (parsed.GetValue(_iv), name.IvSize) switch
        {
            (null, 0) => [],
            (null, _) => throw ToolException.Usage($"{name.Name} needs --iv, with {2 * name.IvSize} hex digits."),
            (_, 0) => throw ToolException.Usage($"{name.Name} has no IV. Leave out --iv."),
            (string digits, _) => name.ParseHex(_iv.Name, digits, name.IvSize),
        };
        var format = new OpenSslFormat(name.Mode) { Padding = !parsed.GetValue(_noPadding) };
        int threads = parsed.GetThreads();
        if (name.Warning is { } warning && !parsed.GetValue(CommonOptions.Quiet))
        {
            Messages.Warning(warning);
        }

        using Input input = Input.Open(parsed.GetValue(_file) ?? Input.Standard);
        using Output output = Output.Open(
            parsed.GetPath(CommonOptions.Output) ?? Output.Standard, encrypts ? Content.Ciphertext : Content.Private, parsed.GetValue(CommonOptions.Force), input.Status);
        try
        {
            if (encrypts)
            {
                format.Encrypt(cipher, iv, input.Stream, output.Stream, threads);
            }
            else
            {
                format.Decrypt(cipher, iv, input.Stream, output.Stream, threads);
            }
        }
        catch (CryptographicException exception)
        {
            throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: {exception.Message}");
        }
        catch (InvalidDataException exception) when (encrypts)
        {
            throw ToolException.Usage($"{input.Name}: {exception.Message} Leave out --no-padding.");
        }
        catch (Exception exception)
        {
            return Failures.Report(exception, input.Name);
        }

        output.Commit();
        return ExitCode.Done;
    }
}
