using System.Security.Cryptography;
using AesX.Keys;
using Org.BouncyCastle.Crypto.Digests;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Files.Hazmat;

/// <summary>The two ways in which <c>openssl enc</c> turns a passphrase into bytes.</summary>
/// <remarks>
/// .NET lacks SHA-224, and PBKDF2 over MD5. BouncyCastle supplies them in methods of their own, so that it loads only when
/// it is needed. Its copies of the passphrase and the key cannot be cleared.
/// </remarks>
internal static class KeyDerivation
{
    public const string Sha224 = "SHA224";

    private const int LongestHash = 64;

    /// <summary>EVP_BytesToKey: each block is the hash of the block before it, the passphrase and the salt.</summary>
    public static void BytesToKey(
        ReadOnlySpan<byte> passphrase, ReadOnlySpan<byte> salt, Span<byte> output, HashAlgorithmName digest)
    {
        using SecretBytes input = new(LongestHash + passphrase.Length + salt.Length), block = new(LongestHash);
        passphrase.CopyTo(input.Span[LongestHash..]);
        salt.CopyTo(input.Span[^salt.Length..]);
        for (int length = 0; !output.IsEmpty; output = output[Math.Min(length, output.Length)..])
        {
            Span<byte> message = input.Span[(LongestHash - length)..];
            block.Span[..length].CopyTo(message);
            length = digest.Name == Sha224
                ? HashSha224(message, block.Span)
                : CryptographicOperations.HashData(digest, message, block.Span);
            block.Span[..Math.Min(length, output.Length)].CopyTo(output);
        }
    }

    public static void Pbkdf2(
        ReadOnlySpan<byte> passphrase, ReadOnlySpan<byte> salt, Span<byte> output, int iterations, HashAlgorithmName digest)
    {
        if (digest.Name is Sha224 or "MD5")
        {
            Pbkdf2InBouncyCastle(passphrase, salt, output, iterations, digest);
        }
        else
        {
            Rfc2898DeriveBytes.Pbkdf2(passphrase, salt, output, iterations, digest);
        }
    }

    private static int HashSha224(ReadOnlySpan<byte> message, Span<byte> hash)
    {
        var digest = new Sha224Digest();
        digest.BlockUpdate(message);
        return digest.DoFinal(hash);
    }

    private static void Pbkdf2InBouncyCastle(
        ReadOnlySpan<byte> passphrase, ReadOnlySpan<byte> salt, Span<byte> output, int iterations, HashAlgorithmName digest)
    {
        var generator = new Pkcs5S2ParametersGenerator(digest.Name == Sha224 ? new Sha224Digest() : new MD5Digest());
        generator.Init(passphrase, salt, iterations);
        ((KeyParameter)generator.GenerateDerivedMacParameters(8 * output.Length)).GetKey().CopyTo(output);
    }
}
