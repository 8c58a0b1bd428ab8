using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>Reads the files after <c>--recipient</c> and <c>--identity</c>.</summary>
internal static class PublicKeys
{
    private const string HowToMake = " 'aesx keygen --pair' makes a new pair.";

    public static HashSet<AesxRecipient> ReadRecipients(SecretOptions options)
    {
        HashSet<AesxRecipient> recipients = [];
        foreach (string path in options.RecipientPaths)
        {
            recipients.UnionWith(options.ReadPublicFile(path, AesxRecipient.Read));
        }

        // keygen puts the identity beside its public key, and nobody else could open an encrypted copy of it.
        if (recipients.Count == 1 && options.RecipientPaths[0] is [.. string beside, '.', 'p', 'u', 'b'] &&
            FileStatus.TryOf(beside) is { } identity)
        {
            options.Files.Add(identity);
        }

        return recipients;
    }

    public static AesxSecret ToSecret(HashSet<AesxRecipient> recipients)
    {
        try
        {
            return AesxSecret.FromRecipients(recipients);
        }
        catch (ArgumentException)
        {
            throw ToolException.Usage($"A file can have at most 64 recipients, and these are {recipients.Count}.");
        }
    }

    public static AesxSecret ReadIdentity(SecretOptions options)
    {
        using AesxIdentity identity = options.ReadKeyFile(SecretFlags.Identity, AesxIdentity.Read, HowToMake);
        return AesxSecret.FromIdentity(identity);
    }

    /// <summary>For a regular file that has served as a recipient, as an identity's file can, or lies beside one.</summary>
    public static bool MayHoldIdentity(Input input)
    {
        try
        {
            AesxIdentity.Read(input.Stream).Dispose();
            return true;
        }
        catch (FormatException)
        {
            input.Stream.Position = 0;
            return EncryptedInput.Recognize(input);
        }
    }
}
