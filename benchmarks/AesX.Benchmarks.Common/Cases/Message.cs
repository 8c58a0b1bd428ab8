using System.Runtime.InteropServices;

namespace AesX.Benchmarks.Cases;

/// <summary>The buffers of one call. A tag is written by encryption and read by decryption.</summary>
public sealed unsafe record Message(
    Work Work, Pinned Key, Pinned Nonce, Pinned AssociatedData, Pinned Source, Pinned Destination, Pinned Tag)
{
    /// <summary>XTS's longest sector. Longer data is several, numbered from 0.</summary>
    public const int SectorSize = 16 << 20;

    public const int PieceSize = 64 << 10;

    /// <summary>That of the plaintext.</summary>
    public int Length => Source.Length - (Work.Decrypts ? Work.PrefixSize : 0);

    /// <summary>The source, after any tag that it starts with.</summary>
    public byte* Input => Source.Start + (Source.Length - Length);

    /// <summary>The destination, after any tag that it starts with.</summary>
    public byte* Output => Destination.Start + (Destination.Length - Length);

    public byte* TagStart => (Work.PrefixSize == 0 ? Tag : Work.Decrypts ? Source : Destination).Start;

    /// <summary>The nonce, ciphertext and tag together, for a message that <see cref="AsToken"/> made.</summary>
    public Span<byte> Token => new(Nonce.Start, Nonce.Length + Destination.Length + Tag.Length);

    /// <summary>For encryption.</summary>
    public static Message Create(Work work, int bytes) => new(
        work, Pinned.Random(work.KeyBits / (work.Mode is Mode.Xts or Mode.Siv ? 4 : 8)),
        Pinned.Random(
            work.Mode switch { Mode.Gcm or Mode.GcmSiv or Mode.Ccm => 12, Mode.Xaes => 24, _ => work.BlockBits / 8 }),
        Pinned.Random(work.AssociatedBytes), Pinned.Random(bytes),
        new Pinned(work.Mode == Mode.Cmac ? 0 : work.PrefixSize + bytes), new Pinned(work.HasTag ? 16 : 0));

    /// <summary>The same message with a new nonce, destination and tag, which follow each other in one buffer.</summary>
    public Message AsToken()
    {
        var token = new Pinned(Nonce.Length + Destination.Length + Tag.Length);
        return this with
        {
            Nonce = token[..Nonce.Length],
            Destination = token[Nonce.Length..^Tag.Length],
            Tag = token[^Tag.Length..],
        };
    }
}

/// <summary>Bytes that any library can reach. They fill whole cache lines, or chance would favour a rival.</summary>
public sealed unsafe class Pinned
{
    private const int CacheLine = 64;

    public Pinned(int length)
    {
        Array = GC.AllocateArray<byte>(length + (2 * CacheLine), pinned: true);
        Offset = (int)(-Marshal.UnsafeAddrOfPinnedArrayElement(Array, 0) & (CacheLine - 1));
        Start = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(Array, Offset);
        Length = length;
    }

    private Pinned(Pinned whole, int start, int length)
    {
        (Array, Offset, Length) = (whole.Array, whole.Offset + start, length);
        Start = whole.Start + start;
    }

    public byte[] Array { get; }

    public int Offset { get; }

    public byte* Start { get; }

    public int Length { get; }

    public Span<byte> Span => new(Start, Length);

    /// <summary>The same on every call. Long data repeats with a prime period, as a seeded generator is slow.</summary>
    public static Pinned Random(int length)
    {
        const int Period = 65_537;
        var bytes = new Pinned(length);
        Span<byte> first = bytes.Span[..Math.Min(length, Period)];
        new Random(length).NextBytes(first);
        for (int start = Period; start < length; start += Period)
        {
            first[..Math.Min(Period, length - start)].CopyTo(bytes.Span[start..]);
        }

        return bytes;
    }

    public static Pinned CopyOf(ReadOnlySpan<byte> content)
    {
        var bytes = new Pinned(content.Length);
        content.CopyTo(bytes.Span);
        return bytes;
    }

    /// <summary>A part of the same memory, which may start anywhere in a cache line.</summary>
    public Pinned Slice(int start, int length) => new(this, start, length);
}
