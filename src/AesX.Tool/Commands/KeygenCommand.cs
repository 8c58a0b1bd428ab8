using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

internal static class KeygenCommand
{
    private static readonly ChoiceOption Bits = new(
        "--bits", "The size of the key in bits. A key for .aesx files must have 256 bits.", defaultName: "256",
        new("128", 128), new("192", 192), new("256", 256), new("512", 512), new("1024", 1024));

    private static readonly Option<bool> Pair =
        CommonOptions.Flag(
            "--pair",
            "Make a key pair. The private key, for --identity, goes to OUT. The public key, for --recipient, goes to OUT.pub.");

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
        using Output output = Output.Open(path, Content.Key, force, new HashSet<FileStatus>());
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

        // A public key must never exist without its identity, because nobody could open the files encrypted to it. So
        // delete the old public key first, write the new public key last, and lock out any other run meanwhile.
        using IDisposable? turn = published is null ? null : FolderLock.TakeForNew(path);
        if (published is not null && force && FileStatus.TryOf(path + ".pub")?.Kind == FileKind.Regular)
        {
            File.Delete(Paths.FollowLinks(path + ".pub"));
        }

        secret.Commit();
        published?.Commit();
    }

    private static Output OpenPublic(string identity, bool force)
    {
        string path = identity + ".pub";
        return Paths.FollowLinks(path) == Paths.FollowLinks(identity)
            ? throw ToolException.Io(
                "write", Messages.Quote(path), "A link makes it the same file as the identity. Remove the link")
            : Output.Open(path, Content.CiphertextAsText, force, new HashSet<FileStatus>());
    }
}
