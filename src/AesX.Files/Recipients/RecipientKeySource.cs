using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>For version 2: each file has a random master key, which a slot seals to each recipient.</summary>
/// <param name="recipients">Those to encrypt to.</param>
/// <param name="identities">The private keys that decrypt, if there are any. It takes them over.</param>
internal sealed class RecipientKeySource(AesxRecipient[] recipients, XWingPrivateKey[] identities) : KeySource
{
    public override AesxSecretKind Kind => AesxSecretKind.Recipients;

    public override int RecipientCount => recipients.Length;

    public override AesxHeader CreateHeader(AesxCipher cipher) => AesxHeader.CreateForRecipients(cipher, recipients.Length);

    public override ValueTask<SecretBytes> CreateMasterKeyAsync(AesxHeader header, Memory<byte> slots, Io io)
    {
        var master = new SecretBytes(AesxSecret.KeySize);
        SystemRandom.Fill(master.Span);
        byte[] info = GetInfo(header);
        for (int index = 0; index < recipients.Length; index++)
        {
            Span<byte> slot = slots.Span.Slice(index * AesxHeader.SlotSize, AesxHeader.SlotSize);
            Hpke.Seal(recipients[index].Key, info, master.Span, slot);
        }

        header.RecordSlots(slots.Span);
        return new(master);
    }

    public override ValueTask<SecretBytes> FindMasterKeyAsync(AesxHeader header, ReadOnlyMemory<byte> slots, Io io)
    {
        if (identities.Length == 0)
        {
            throw new WrongSecretException("A public key only encrypts. Decrypting needs the identity of a recipient.");
        }

        var master = new SecretBytes(AesxSecret.KeySize);
        byte[] info = GetInfo(header);
        foreach (XWingPrivateKey identity in identities)
        {
            for (int at = 0; at < slots.Length; at += AesxHeader.SlotSize)
            {
                if (Hpke.TryOpen(identity, info, slots.Span.Slice(at, AesxHeader.SlotSize), master.Span))
                {
                    return new(master);
                }
            }
        }

        throw new WrongSecretException(identities.Length == 1
            ? "The identity is wrong: it is not among the file's recipients."
            : $"The identities are wrong: none of the {identities.Length} is among the file's recipients.");
    }

    protected override void Clear() => Array.ForEach(identities, identity => identity.Dispose());

    private static byte[] GetInfo(AesxHeader header) => [.. "aesx file key v2"u8, .. header.Nonce];
}
