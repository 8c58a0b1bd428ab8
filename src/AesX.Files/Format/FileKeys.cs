using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>Derives the cipher of one file's payload from a secret and the file's header.</summary>
internal static class FileKeys
{
    private const int PayloadKeySize = 32, InnerKeySize = 64;
    private const int DerivedSize = AesxHeader.KeyCheckSize + PayloadKeySize + InnerKeySize;

    public static bool IsKnown(AesxCipher cipher) => cipher is AesxCipher.Aes128 or AesxCipher.Aes256 or AesxCipher.Aes512;

    /// <summary>Makes the cipher of a new file. It is not async, so that a wrong argument throws at once.</summary>
    public static ValueTask<ChunkCipher> CreateAsync(AesxSecret secret, AesxCipher cipher, Io io)
    {
        ArgumentNullException.ThrowIfNull(secret);
        AesxHeader header = IsKnown(cipher)
            ? secret.Source.CreateHeader(cipher)
            : throw new ArgumentOutOfRangeException(nameof(cipher), cipher, "This is not a cipher.");
        return DeriveAsync();

        async ValueTask<ChunkCipher> DeriveAsync()
        {
            secret.ThrowIfDisposed();
            byte[] prefix = new byte[header.PayloadOffset];
            using SecretBytes master =
                await secret.Source.CreateMasterKeyAsync(header, prefix.AsMemory(AesxHeader.Size), io).ConfigureAwait(false);
            using SecretBytes derived = Derive(master, header, secret.ContextHash);
            header.Complete(derived.Span[..AesxHeader.KeyCheckSize]);
            header.Bytes.CopyTo(prefix);
            var outer = ChunkCipher.Create(GetPayloadKey(cipher, derived), prefix, new FileEnvelope(prefix));
            return AddInnerCipher(cipher, derived, outer);
        }
    }

    /// <summary>Reads a file up to its first chunk, and makes its cipher.</summary>
    public static ValueTask<ChunkCipher> ReadAsync(AesxSecret secret, Stream source, Io io)
    {
        ArgumentNullException.ThrowIfNull(secret);
        return ReadStartAsync();

        async ValueTask<ChunkCipher> ReadStartAsync()
        {
            int least = AesxHeader.GetFirstChunkOffset(recipientCount: 0);
            byte[] start = await io.ReadUpToAsync(source, least).ConfigureAwait(false);
            var header = AesxHeader.Parse(start);
            if (start.Length == least && header.FirstChunkOffset > least)
            {
                byte[] rest = await io.ReadUpToAsync(source, header.FirstChunkOffset - least).ConfigureAwait(false);
                start = [.. start, .. rest];
            }

            return await OpenAsync(secret, header, start, io).ConfigureAwait(false);
        }
    }

    /// <summary>Makes a file's cipher from the bytes before its first chunk. A cut file has fewer bytes.</summary>
    public static async ValueTask<ChunkCipher> OpenAsync(AesxSecret secret, AesxHeader header, byte[] start, Io io)
    {
        header.RequireCostWithin(secret.Source.CostLimit);
        ReadOnlyMemory<byte> slots = header.GetIntactSlots(start);
        if (header.SecretKind != secret.Source.Kind)
        {
            throw new WrongSecretException(
                $"It was encrypted with a {Name(header.SecretKind)}, not a {Name(secret.Source.Kind)}." +
                (slots.IsEmpty ? "" : " It needs the identity of a recipient."));
        }

        secret.ThrowIfDisposed();
        using SecretBytes master = await secret.Source.FindMasterKeyAsync(header, slots, io).ConfigureAwait(false);
        using SecretBytes derived = Derive(master, header, secret.ContextHash);
        if (!CryptographicOperations.FixedTimeEquals(derived.Span[..AesxHeader.KeyCheckSize], header.KeyCheck))
        {
            throw new WrongSecretException(DescribeMismatch(header.SecretKind, hasContext: !secret.ContextHash.IsEmpty));
        }

        byte[] prefix = start[..header.PayloadOffset];
        var outer = ChunkCipher.Open(
            GetPayloadKey(header.Cipher, derived), prefix, start.AsSpan(prefix.Length), new FileEnvelope(prefix));
        return AddInnerCipher(header.Cipher, derived, outer);
    }

    /// <summary>For a key or a passphrase, and a header of the same kind.</summary>
    public static bool PassesKeyCheck(AesxSecret secret, AesxHeader header)
    {
        header.RequireCostWithin(secret.Source.CostLimit);
        using SecretBytes master = Io.Finish(secret.Source.FindMasterKeyAsync(header, slots: default, Io.Blocking()));
        Span<byte> keyCheck = stackalloc byte[AesxHeader.KeyCheckSize];
        Derive(master, header, secret.ContextHash, keyCheck);
        return CryptographicOperations.FixedTimeEquals(keyCheck, header.KeyCheck);
    }

    private static string Name(AesxSecretKind kind) => kind switch
    {
        AesxSecretKind.Key => "key",
        AesxSecretKind.Passphrase => "passphrase",
        _ => "key pair",
    };

    // An identity has opened a slot by now, which leaves only the context.
    private static string DescribeMismatch(AesxSecretKind kind, bool hasContext) => (kind, hasContext) switch
    {
        (AesxSecretKind.Recipients, true) => "The identity is right, but the context is wrong.",
        (AesxSecretKind.Recipients, false) => "The identity is right, but the file needs a context.",
        (_, true) => $"The {Name(kind)} or the context is wrong.",
        (_, false) => $"The {Name(kind)} is wrong, or the file needs a context.",
    };

    private static SecretBytes Derive(SecretBytes master, AesxHeader header, ReadOnlySpan<byte> contextHash)
    {
        var derived = new SecretBytes(DerivedSize);
        Derive(master, header, contextHash, derived.Span);
        return derived;
    }

    private static void Derive(SecretBytes master, AesxHeader header, ReadOnlySpan<byte> contextHash, Span<byte> derived) =>
        HKDF.DeriveKey(HashAlgorithmName.SHA512, master.Span, derived, header.Nonce, [.. header.Settings, .. contextHash]);

    private static ReadOnlySpan<byte> GetPayloadKey(AesxCipher cipher, SecretBytes derived) =>
        derived.Span.Slice(AesxHeader.KeyCheckSize, cipher == AesxCipher.Aes128 ? 16 : PayloadKeySize);

    private static ChunkCipher AddInnerCipher(AesxCipher cipher, SecretBytes derived, ChunkCipher outer) =>
        cipher == AesxCipher.Aes512
            ? new CascadeCipher(outer, BlockCipher.CreateAes512(derived.Span[^InnerKeySize..]))
            : outer;

    /// <summary>The key check has already shown that the secret is right, so whatever is rejected here is damage.</summary>
    private sealed class FileEnvelope(byte[] prefix) : Envelope
    {
        public override ReadOnlySpan<byte> Prefix => prefix;

        public override Exception Reject(long offset, ReadOnlySpan<byte> bytes)
        {
            bool isChunk = offset > prefix.Length;
            string message =
                bytes.Length < (isChunk ? ChunkCipher.TagSize : ChunkCipher.HeaderSize)
                    ? $"It is cut: it ends too soon after offset {offset}."
                : isChunk && bytes.Length < ChunkCipher.SealedChunkSize
                    ? $"It is damaged, cut or extended in its last chunk, at offset {offset}."
                : $"It is damaged in the {bytes.Length} bytes at offset {offset}.";
            return new DamagedFileException(offset, message + Hints.OfDamage(bytes));
        }
    }
}
