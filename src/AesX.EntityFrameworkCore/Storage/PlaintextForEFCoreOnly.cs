using System.Diagnostics.CodeAnalysis;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>
/// What an encrypted property's value converter gives and takes. No driver can send this type or read it, so a provider
/// or a bulk library that goes around the sealing fails, and usually prints this name.
/// </summary>
[SuppressMessage("Design", "CA1065", Justification = "A library that falls back on a conversion must fail too.")]
internal sealed class PlaintextForEFCoreOnly(EncryptedColumn? column, byte[] buffer)
{
    public const int ScratchSize = 1024;

    [ThreadStatic]
    private static PlaintextForEFCoreOnly? t_scratch;

    /// <summary>
    /// Carries a short plaintext from its opening to its decoding, which a query does next, on the same thread. A new
    /// array for each value would cost more in collections than the cipher does.
    /// </summary>
    internal static PlaintextForEFCoreOnly Scratch => t_scratch ??= new(null, new byte[ScratchSize]);

    /// <summary>Null in <see cref="Scratch"/>.</summary>
    internal EncryptedColumn? Column => column;

    internal byte[] Buffer => buffer;

    /// <summary>How much of the buffer is plaintext.</summary>
    internal int Length { get; set; } = buffer.Length;

    internal Span<byte> Bytes => buffer.AsSpan(0, Length);

    public static explicit operator PlaintextForEFCoreOnly(byte[] stored) => throw Bypassed();

    public static explicit operator byte[](PlaintextForEFCoreOnly plaintext) => throw Bypassed();

    private static InvalidOperationException Bypassed() => new(
        "Only EF Core's own queries and SaveChanges can read or write an encrypted column. "
        + "Another library has used the column's value converter, which has no keys.");

    // EF Core compares these to order its commands around a unique index, and for a column that two entities share.
    public override bool Equals(object? obj) => obj is PlaintextForEFCoreOnly other && Bytes.SequenceEqual(other.Bytes);

    public override int GetHashCode()
    {
        var hash = default(HashCode);
        hash.AddBytes(Bytes);
        return hash.ToHashCode();
    }

    public override string ToString() => throw Bypassed();
}
