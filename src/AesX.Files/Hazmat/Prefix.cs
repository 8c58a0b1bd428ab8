using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>The random bytes before a ciphertext. Encrypting draws and writes them, and decrypting reads them.</summary>
internal static class Prefix
{
    private static ReadOnlySpan<byte> Magic => "Salted__"u8;

    public static async ValueTask<byte[]> PassSaltAsync(bool encrypts, int length, Transfer transfer)
    {
        byte[] header = encrypts
            ? await WriteAsync([.. Magic, .. SystemRandom.GetBytes(length)], transfer).ConfigureAwait(false)
            : await transfer.Io.ReadUpToAsync(transfer.Source, Magic.Length + length).ConfigureAwait(false);
        return header.Length == Magic.Length + length && header.StartsWith(Magic)
            ? header[Magic.Length..]
            : throw new InvalidDataException(header.StartsWith(Magic)
                ? "It is cut inside its salt."
                : "It does not start with 'Salted__'. " +
                  (Hints.Describe(header) ?? "So OpenSSL did not encrypt it with a passphrase and a salt."));
    }

    public static async ValueTask<byte[]> PassIvAsync(bool encrypts, int length, Transfer transfer)
    {
        byte[] iv = encrypts
            ? await WriteAsync(SystemRandom.GetBytes(length), transfer).ConfigureAwait(false)
            : await transfer.Io.ReadUpToAsync(transfer.Source, length).ConfigureAwait(false);
        return iv.Length == length
            ? iv
            : throw new InvalidDataException($"It is cut: it ends after {iv.Length} bytes, inside its IV of {length}.");
    }

    private static async ValueTask<byte[]> WriteAsync(byte[] bytes, Transfer transfer)
    {
        await transfer.Io.WriteAsync(transfer.Destination, bytes).ConfigureAwait(false);
        return bytes;
    }
}
