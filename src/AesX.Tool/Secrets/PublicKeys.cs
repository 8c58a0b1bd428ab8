using System.Security.Cryptography;
using System.Text;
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
            throw ToolException.Usage($"A file can have at most 64 recipients, but {recipients.Count} were given.");
        }
    }

    public static AesxSecret ReadIdentities(SecretOptions options)
    {
        List<AesxIdentity> identities = [];
        try
        {
            foreach (string path in options.IdentityPaths)
            {
                identities.AddRange(options.ReadKeyFile(SecretFlags.Identity, path, AesxIdentity.ReadAll, HowToMake));
            }

            return AesxSecret.FromIdentities(identities);
        }
        catch (ArgumentException)
        {
            throw ToolException.Usage($"At most 64 identities can be tried, but {identities.Count} were given.");
        }
        finally
        {
            identities.ForEach(identity => identity.Dispose());
        }
    }

    /// <summary>A hash that is equal for the same recipients and context, in whatever order or files they were given.</summary>
    public static string Fingerprint(IEnumerable<AesxRecipient> recipients, byte[] context)
    {
        static string Hash(AesxRecipient recipient)
        {
            using var text = new MemoryStream();
            recipient.WriteTo(text);
            return Convert.ToHexString(SHA256.HashData(text.ToArray()));
        }

        string all = $"{string.Concat(recipients.Select(Hash).Order(StringComparer.Ordinal))} {Convert.ToHexString(context)}";
        return Convert.ToHexStringLower(SHA256.HashData(Encoding.ASCII.GetBytes(all)).AsSpan(..16));
    }

    /// <summary>For a regular file that has served as a recipient, as an identity's file can, or lies beside one.</summary>
    public static bool MayHoldIdentity(Input input)
    {
        try
        {
            Array.ForEach([.. AesxIdentity.ReadAll(input.Stream)], identity => identity.Dispose());
            return true;
        }
        catch (FormatException)
        {
            input.Stream.Position = 0;
            return EncryptedInput.Recognize(input);
        }
    }
}
