using System.CommandLine;
using System.Security.Cryptography;
using AesX.Keysets;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands.Keysets;

/// <summary>The file that an <c>aesx keyset</c> command names, with its master key.</summary>
internal sealed class KeysetFile : IDisposable
{
    private readonly ParseResult _parsed;
    private readonly string _path;
    private readonly FileSelection _selection;
    private readonly GcmCipher? _masterKey;
    private readonly byte[] _context;

    public KeysetFile(ParseResult parsed)
    {
        (_parsed, _path) = (parsed, parsed.GetRequiredValue(Name));
        _selection = new FileSelection([_path]);
        if (parsed.Has(MasterKey) == parsed.Has(Unprotected))
        {
            throw ToolException.Usage(
                $"Give either {MasterKey.Name}, with a master key from 'aesx keygen', or {Unprotected.Name}.");
        }

        if (!parsed.Has(MasterKey) && !parsed.Has(SecretFlags.New.KeyFile))
        {
            parsed.Forbid("needs a master key, so it cannot go with --unprotected", SecretFlags.Context);
        }

        Secrets = new SecretOptions(parsed, SecretFlags.Current, _selection.Inputs);
        _context = Secrets.ReadContext();
        _masterKey = parsed.Has(MasterKey) ? ReadMasterKey(SecretFlags.Current) : null;
    }

    public static Argument<string> Name { get; } =
        new("FILE") { Description = "The keyset. Give its master key with --key-file." };

    public static NameOption MasterKey => SecretFlags.Current.KeyFile;

    public static Option<bool> Unprotected { get; } =
        CommonOptions.Flag("--unprotected", "The keyset has no master key, so its file holds the keys in the clear.");

    public SecretOptions Secrets { get; }

    public GcmCipher ReadMasterKey(SecretFlags flags)
    {
        byte[] key = new SecretOptions(_parsed, flags, _selection.Inputs).ReadKey(16, 32);
        var cipher = new GcmCipher(key);
        CryptographicOperations.ZeroMemory(key);
        return cipher;
    }

    public void Create(Keyset keyset, KeysetFormat format)
    {
        if (_path != Output.Standard && (FileStatus.TryOf(_path) is { HoldsContent: true } || Paths.IsLink(_path)))
        {
            throw ToolException.Io(
                "write", Messages.Quote(_path), "It exists, and its keys may still be needed. Choose another name");
        }

        Content content = _masterKey is null ? Content.Key : Content.Private;
        using Output output = Output.Open(_path, content, force: false, _selection.Inputs);
        Write(keyset, output, _masterKey, _context, format);
        output.Commit();
    }

    public ExitCode Show(Func<Keyset, string> describe) => _selection.ForEach(done: null, (_, input) =>
    {
        using Keyset keyset = Read(input);
        StandardStreams.Text.Write(describe(keyset));
        return FileResult.Done;
    });

    /// <summary>Replaces the file by the keyset that the change returns. JSON stays JSON, and binary stays binary.</summary>
    public ExitCode Edit(Func<Keyset, Keyset> change, GcmCipher? newMasterKey = null, byte[]? newContext = null)
    {
        if (_path == Input.Standard)
        {
            throw ToolException.Usage("This command replaces the keyset's file, so it cannot take standard input.");
        }

        using IDisposable? turn = FolderLock.Take(_path);
        return _selection.ForEach(done: null, regularOnly: true, work: (path, input) =>
        {
            if (input.Status.Links > 1)
            {
                throw ToolException.Io("replace", input.Name, "It has other hard links, which would keep the old keyset");
            }

            using Keyset before = Read(input), after = Apply(change, before);

            // The file gets a new modification time, so that backups and file watchers notice the change.
            using Output output = Output.Replace(path, input, keepsTimes: false);
            Write(after, output, newMasterKey ?? _masterKey, newContext ?? _context, before.Format);
            return new FileResult(output.Finish());
        });
    }

    public void Dispose() => _masterKey?.Dispose();

    private static Keyset Apply(Func<Keyset, Keyset> change, Keyset keyset)
    {
        try
        {
            return change(keyset);
        }
        catch (InvalidOperationException refusal)
        {
            throw ToolException.Usage(refusal.Message);
        }
    }

    private static void Write(Keyset keyset, Output output, GcmCipher? masterKey, byte[] context, KeysetFormat format)
    {
        if (masterKey is null)
        {
            keyset.WriteUnprotected(output.Stream, format);
        }
        else if (keyset.TryOpenInto(masterKey.Seal([]), [], out _, out _))
        {
            // The keyset opened a message that the master key sealed, so one of its keys is the master key.
            throw ToolException.Usage(
                "The master key would also be an imported key, so the keyset could open its own file and give away every " +
                "key. Use another master key.");
        }
        else
        {
            keyset.Write(output.Stream, masterKey, format, context);
        }
    }

    private Keyset Read(Input input)
    {
        try
        {
            return _masterKey is null ? Keyset.ReadUnprotected(input.Stream) : Keyset.Read(input.Stream, _masterKey, _context);
        }
        catch (AuthenticationTagMismatchException)
        {
            string context = _context is [] ? "the keyset needs its --context" : "--context differs";
            throw new ToolException(
                ExitCode.WrongSecret, $"{input.Name}: The master key is wrong, {context}, or the file is damaged.");
        }
    }
}
