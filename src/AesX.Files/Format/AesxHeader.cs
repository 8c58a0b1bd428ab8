using System.Buffers.Binary;
using System.Security.Cryptography;
using AesX.Keys;

namespace AesX.Files;

/// <summary>
/// The start of an .aesx file. It needs no secret to read, and so is not authenticated until the file is opened.
/// </summary>
public sealed class AesxHeader
{
    internal const int SaltSize = 16;
    internal const int KeyCheckSize = 16;
    internal const int SlotSize = AesxSecret.KeySize + Hpke.Overhead;
    internal const int MostRecipients = 64;

    private const int SymmetricVersion = 1, RecipientsVersion = 2;
    private const int VersionAt = 8, CipherAt = 9, SecretAt = 10, ReservedAt = 11, MemoryAt = 12, PassesAt = 16;
    private const int SaltAt = 20, NonceAt = 36, KeyCheckAt = 52, ChecksumAt = 68, ChecksumSize = 4;

    // Version 2 has these in place of Argon2id's fields.
    private const int SlotCountAt = MemoryAt, SlotHashAt = SaltAt, SlotHashSize = 16;

    private readonly byte[] _bytes;

    private AesxHeader(byte[] bytes) => _bytes = bytes;

    /// <summary>The bytes of a file that <see cref="Parse"/> needs. A later release may need more.</summary>
    public static int Size => ChecksumAt + ChecksumSize;

    /// <summary>The version of the format.</summary>
    public int Version => _bytes[VersionAt];

    /// <summary>The cipher of the payload.</summary>
    public AesxCipher Cipher => (AesxCipher)_bytes[CipherAt];

    /// <summary>What opens the file.</summary>
    public AesxSecretKind SecretKind => (AesxSecretKind)_bytes[SecretAt];

    /// <summary>The cost of stretching the passphrase, or null if the secret is not one.</summary>
    public Argon2Cost? Cost => HasPassphrase ? new((int)ReadNumber(MemoryAt), (int)ReadNumber(PassesAt)) : null;

    /// <summary>The passphrase's salt, which files encrypted together may share. It is empty for other secrets.</summary>
    public ReadOnlySpan<byte> Salt => HasPassphrase ? _bytes.AsSpan(SaltAt, SaltSize) : [];

    /// <summary>How many public keys the file was encrypted to: from 1 to 64, or 0 under a key or a passphrase.</summary>
    public int RecipientCount => SecretKind == AesxSecretKind.Recipients ? (int)ReadNumber(SlotCountAt) : 0;

    internal static ReadOnlySpan<byte> Magic => [0x89, (byte)'A', (byte)'E', (byte)'S', (byte)'X', (byte)'\r', (byte)'\n', 0x1A];

    internal ReadOnlySpan<byte> Bytes => _bytes;

    /// <summary>The fields that a file's keys depend on.</summary>
    internal ReadOnlySpan<byte> Settings => _bytes.AsSpan(..NonceAt);

    internal ReadOnlySpan<byte> Nonce => _bytes.AsSpan(NonceAt..KeyCheckAt);

    internal ReadOnlySpan<byte> KeyCheck => _bytes.AsSpan(KeyCheckAt, KeyCheckSize);

    /// <summary>Where the slots end and the Cobblestone message starts.</summary>
    internal int PayloadOffset => Size + (RecipientCount * SlotSize);

    internal int FirstChunkOffset => GetFirstChunkOffset(RecipientCount);

    private bool HasPassphrase => SecretKind == AesxSecretKind.Passphrase;

    /// <summary>Reads and checks a header.</summary>
    /// <param name="start">The first <see cref="Size"/> bytes of a file or more, or all of a shorter one.</param>
    /// <exception cref="AesxFileException">
    /// It is not an .aesx file, is of another version, is damaged, or asks for more than
    /// <see cref="Argon2Cost.Maximum"/>.
    /// </exception>
    public static AesxHeader Parse(ReadOnlySpan<byte> start)
    {
        start = start[..Math.Min(start.Length, Size)];
        if (start.IsEmpty || !Magic.StartsWith(start[..Math.Min(start.Length, Magic.Length)]))
        {
            throw new NotAesxFileException(Hints.Describe(start) is { } hint
                ? $"It does not start as an AesX file does. {hint}"
                : "It is not an AesX file, or its start is damaged.");
        }

        if (start.Length > VersionAt && start[VersionAt] is not (SymmetricVersion or RecipientsVersion))
        {
            throw new UnsupportedVersionException(start[VersionAt]);
        }

        if (start.Length < Size)
        {
            throw new DamagedFileException(0, $"It is cut inside its header, at offset {start.Length}.");
        }

        if (!SHA256.HashData(start[..ChecksumAt]).AsSpan().StartsWith(start[ChecksumAt..]))
        {
            throw new DamagedFileException(
                0, $"Its header, at offset 0, is damaged.{Hints.OfDamage(start[Magic.Length..])}");
        }

        var header = new AesxHeader(start.ToArray());
        header.CheckFields();
        return header;
    }

    /// <summary>Tells what a file is, so that a program can point to the way to open it. It checks nothing.</summary>
    /// <param name="start">The first <see cref="Size"/> bytes of a file or more, or all of a shorter one.</param>
    public static KnownFormat Recognize(ReadOnlySpan<byte> start) =>
        start.StartsWith(Magic) ? KnownFormat.Aesx : Hints.Recognize(start[..Math.Min(start.Length, Size)]);

    /// <summary>The length of the plaintext in the file with this header. Only decrypting shows that it is true.</summary>
    /// <param name="fileLength">In bytes, with the header.</param>
    /// <exception cref="ArgumentOutOfRangeException">No whole file with this header has this length.</exception>
    public long GetPlaintextLength(long fileLength) => ChunkedMessage.GetPlaintextLength(fileLength, FirstChunkOffset);

    internal static int GetFirstChunkOffset(int recipientCount) =>
        Size + (recipientCount * SlotSize) + ChunkCipher.HeaderSize;

    /// <summary>A header with a new nonce, which <see cref="Complete"/> must finish. A key has no cost and no salt.</summary>
    internal static AesxHeader Create(AesxCipher cipher, Argon2Cost? cost, ReadOnlySpan<byte> salt)
    {
        byte[] bytes = Start(SymmetricVersion, cipher, cost is null ? AesxSecretKind.Key : AesxSecretKind.Passphrase);
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(MemoryAt), cost?.MemoryKiB ?? 0);
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(PassesAt), cost?.Passes ?? 0);
        salt.CopyTo(bytes.AsSpan(SaltAt));
        return new AesxHeader(bytes);
    }

    /// <summary>A header with a new nonce, which needs <see cref="RecordSlots"/> and then <see cref="Complete"/>.</summary>
    internal static AesxHeader CreateForRecipients(AesxCipher cipher, int count)
    {
        byte[] bytes = Start(RecipientsVersion, cipher, AesxSecretKind.Recipients);
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(SlotCountAt), count);
        return new AesxHeader(bytes);
    }

    internal void RecordSlots(ReadOnlySpan<byte> slots) =>
        SHA256.HashData(slots).AsSpan(..SlotHashSize).CopyTo(_bytes.AsSpan(SlotHashAt));

    /// <summary>The slots in a file's first bytes. Their hash tells damage from a wrong identity.</summary>
    internal ReadOnlyMemory<byte> GetIntactSlots(ReadOnlyMemory<byte> start)
    {
        if (start.Length < PayloadOffset)
        {
            throw new DamagedFileException(Size, $"It is cut inside its recipients' slots, at offset {start.Length}.");
        }

        ReadOnlyMemory<byte> slots = start[Size..PayloadOffset];
        return slots.IsEmpty || SHA256.HashData(slots.Span).AsSpan().StartsWith(_bytes.AsSpan(SlotHashAt, SlotHashSize))
            ? slots
            : throw new DamagedFileException(
                Size, $"Its recipients' slots, at offset {Size}, are damaged.{Hints.OfDamage(slots.Span)}");
    }

    internal void Complete(ReadOnlySpan<byte> keyCheck)
    {
        keyCheck.CopyTo(_bytes.AsSpan(KeyCheckAt));
        SHA256.HashData(_bytes.AsSpan(..ChecksumAt)).AsSpan(..ChecksumSize).CopyTo(_bytes.AsSpan(ChecksumAt));
    }

    internal void RequireCostWithin(Argon2Cost limit)
    {
        if (HasPassphrase && (ReadNumber(MemoryAt) > limit.MemoryKiB || ReadNumber(PassesAt) > limit.Passes))
        {
            throw new CostLimitException(ReadNumber(MemoryAt), ReadNumber(PassesAt), limit);
        }
    }

    private static byte[] Start(byte version, AesxCipher cipher, AesxSecretKind kind)
    {
        byte[] bytes = new byte[Size];
        Magic.CopyTo(bytes);
        (bytes[VersionAt], bytes[CipherAt], bytes[SecretAt]) = (version, (byte)cipher, (byte)kind);
        SystemRandom.Fill(bytes.AsSpan(NonceAt..KeyCheckAt));
        return bytes;
    }

    private static void RequireField(bool isValid, int offset, string problem)
    {
        if (!isValid)
        {
            throw new DamagedFileException(offset, $"Its header has {problem} at offset {offset}.");
        }
    }

    private void CheckFields()
    {
        RequireField(FileKeys.IsKnown(Cipher), CipherAt, "an unknown cipher");
        bool isKnownKind = Version == RecipientsVersion
            ? SecretKind is AesxSecretKind.Recipients
            : SecretKind is AesxSecretKind.Key or AesxSecretKind.Passphrase;
        RequireField(isKnownKind, SecretAt, "an unknown kind of secret");
        RequireZeros(ReservedAt, SecretKind == AesxSecretKind.Key ? NonceAt : MemoryAt);
        if (HasPassphrase)
        {
            RequireField(ReadNumber(MemoryAt) >= Argon2Cost.LeastMemoryKiB, MemoryAt, "too little memory for Argon2id");
            RequireField(ReadNumber(PassesAt) > 0, PassesAt, "no passes for Argon2id");
            RequireCostWithin(Argon2Cost.Maximum);
        }
        else if (SecretKind == AesxSecretKind.Recipients)
        {
            RequireField(ReadNumber(SlotCountAt) > 0, SlotCountAt, "no recipients");
            RequireField(ReadNumber(SlotCountAt) <= MostRecipients, SlotCountAt, $"more than {MostRecipients} recipients");
            RequireZeros(PassesAt, SlotHashAt);
        }
    }

    private void RequireZeros(int from, int to)
    {
        int nonzero = _bytes.AsSpan(from..to).IndexOfAnyExcept((byte)0);
        RequireField(nonzero < 0, from + nonzero, "a byte that should be zero");
    }

    private uint ReadNumber(int offset) => BinaryPrimitives.ReadUInt32BigEndian(_bytes.AsSpan(offset));
}
