using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

internal static class KeygenCommand
{
    private static readonly ChoiceOption Bits = new(
        "--bits", "The key's size. .aesx files need 256.", defaultName: "256",
        new("128", 128), new("192", 192), new("256", 256), new("512", 512), new("1024", 1024));

    private static readonly Option<bool> Pair =
        CommonOptions.Flag("--pair", "Write a secret identity for --identity, and its public key for --recipient to OUT.pub.");

    public static Command Create()
    {
        var command = new Command("keygen", "Make a random key, or a key pair.");
        command.AddOptions(CommonOptions.Output, Pair, Bits, CommonOptions.Force, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(Run);
        return command;
    }

    private static void Run(ParseResult parsed)
    {
        int bits = (int)Bits.Get(parsed);
        if (parsed.Has(Pair))
        {
            parsed.Forbid("does not apply to a key pair", Bits);
        }

        string path = CommonOptions.Output.Get(parsed) ?? Output.Standard;
        bool force = parsed.Has(CommonOptions.Force);
        using Output output = Output.Open(path, Content.Private, force, new HashSet<FileStatus>());
        if (output.IsSharedFile)
        {
            Messages.Warning("Other users can read the file that this key goes to. With -o they cannot.");
        }

        if (parsed.Has(Pair))
        {
            WritePair(output, path, force);
        }
        else
        {
            KeyFile.Generate(output.Stream, bits / 8);
            output.Commit();
        }
    }

    // The identity is saved first: files for a public key whose identity was lost would open for nobody.
    private static void WritePair(Output secret, string path, bool force)
    {
        bool isFile = path != Output.Standard && !Paths.IsDevice(path) && FileStatus.TryOf(path)?.Kind is null or FileKind.Regular;
        using Output? published = isFile ? OpenPublic(path, force) : null;
        using var identity = AesxIdentity.Generate();
        identity.WriteTo(secret.Stream);
        if (published is not null)
        {
            identity.Recipient.WriteTo(published.Stream);
        }

        secret.Commit();
        published?.Commit();
    }

    private static Output OpenPublic(string identity, bool force)
    {
        string path = identity + ".pub";
        return Paths.FollowLinks(path) == Paths.FollowLinks(identity)
            ? throw ToolException.Io("write", Messages.Quote(path), "It and the identity are one file. Remove the link")
            : Output.Open(path, Content.CiphertextAsText, force, new HashSet<FileStatus>());
    }
}
