using System.Security.Cryptography;
using AesX.Keys;
using AesX.Keysets.Storage;
using AesX.Pipelines;
using Google.Protobuf;

namespace AesX.Keysets;

// Reading and writing. Streams stay open.
public sealed partial class Keyset
{
    /// <summary>Reads the rest of a stream as a keyset under a master key, in JSON or binary.</summary>
    /// <param name="source">At most 1 MiB.</param>
    /// <param name="masterKey">What it was written with. For the <c>aesx</c> tool's files, a <see cref="GcmCipher"/>.</param>
    /// <param name="associatedData">What it was written with. The tool's <c>--context</c> is this, in UTF-8.</param>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The master key or the associated data is wrong, or the keyset is damaged.
    /// </exception>
    /// <exception cref="InvalidDataException">
    /// It is not a valid keyset under a master key, is over a limit, or has an enabled key that AesX cannot use.
    /// </exception>
    public static Keyset Read(Stream source, AeadCipher masterKey, ReadOnlySpan<byte> associatedData = default)
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(masterKey);
        using var file = new StoredFile();
        Io.Finish(file.LoadAsync(source, Io.Blocking()));
        ReadOnlySpan<byte> wrapped = file.GetWrapped().Span;
        using var unwrapped = new SecretBytes(masterKey.GetOpenedLength(wrapped.Length));
        return masterKey.TryOpenInto(wrapped, unwrapped.Span, out _, associatedData)
            ? FromUnwrapped(unwrapped.Span, file.Format)
            : throw new AuthenticationTagMismatchException(associatedData.IsEmpty
                ? "The master key is wrong, the keyset needs the associated data that it was written with, or it is damaged."
                : "The master key is wrong, the associated data differs, or the keyset is damaged.");
    }

    /// <summary>Reads the rest of a stream as a keyset whose master key is elsewhere, as in a cloud KMS.</summary>
    /// <param name="source">At most 1 MiB, in JSON or binary.</param>
    /// <param name="unwrap">
    /// Checks and decrypts, and supplies the associated data if there is any. The array that it returns is cleared, and its
    /// exceptions pass through.
    /// </param>
    /// <param name="cancellationToken">It is passed on to <paramref name="unwrap"/>.</param>
    /// <exception cref="InvalidDataException">
    /// It is not a valid keyset under a master key, is over a limit, or has an enabled key that AesX cannot use.
    /// </exception>
    public static async Task<Keyset> ReadAsync(
        Stream source, Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> unwrap,
        CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(unwrap);
        using var file = new StoredFile();
        await file.LoadAsync(source, Io.Async(cancellationToken)).ConfigureAwait(false);
        byte[] unwrapped = await unwrap(file.GetWrapped(), cancellationToken).ConfigureAwait(false);
        try
        {
            return FromUnwrapped(unwrapped, file.Format);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(unwrapped);
        }
    }

    /// <summary>Reads the rest of a stream as a keyset with no master key, in JSON or binary.</summary>
    /// <remarks>JSON passes through strings, so copies of its keys stay in memory until that is reused.</remarks>
    /// <param name="source">At most 1 MiB.</param>
    /// <exception cref="InvalidDataException">
    /// It is not a valid plain keyset, is over a limit, or has an enabled key that AesX cannot use.
    /// </exception>
    public static Keyset ReadUnprotected(Stream source)
    {
        ArgumentNullException.ThrowIfNull(source);
        using var file = new StoredFile();
        Io.Finish(file.LoadAsync(source, Io.Blocking()));
        using PlainKeyset keyset = file.GetPlain();
        return new(keyset, file.Format);
    }

    /// <summary>Writes the keyset under a master key, and flushes. The keys' ids, types and states stay readable.</summary>
    /// <param name="destination">Receives the keyset. To replace a file, write a new one and rename it.</param>
    /// <param name="masterKey">For Tink and the <c>aesx</c> tool, a <see cref="GcmCipher"/>.</param>
    /// <param name="format">JSON or binary.</param>
    /// <param name="associatedData">
    /// What the keyset is for. It is not stored, and reading needs the same, so one keyset cannot be put in another's place.
    /// </param>
    /// <exception cref="ObjectDisposedException">The keyset or the master key has been disposed.</exception>
    public void Write(
        Stream destination, AeadCipher masterKey, KeysetFormat format = KeysetFormat.Json,
        ReadOnlySpan<byte> associatedData = default)
    {
        ArgumentNullException.ThrowIfNull(destination);
        ArgumentNullException.ThrowIfNull(masterKey);
        StoredFile.RequireKnown(format);
        using SecretBytes plain = CopyForWrapping(out KeysetSummary summary);
        Write(destination, Join(masterKey.Seal(plain.Span, associatedData), summary), format);
    }

    /// <summary>Writes the keyset under a master key that is elsewhere, as in a cloud KMS, and flushes.</summary>
    /// <param name="destination">Receives the keyset. To replace a file, write a new one and rename it.</param>
    /// <param name="wrap">
    /// Encrypts and authenticates, and supplies the associated data if there is any. Its input is cleared afterwards, so it
    /// must not keep that.
    /// </param>
    /// <param name="format">JSON or binary.</param>
    /// <param name="cancellationToken">It is passed on to <paramref name="wrap"/>.</param>
    /// <exception cref="InvalidOperationException">
    /// <paramref name="wrap"/> returned nothing, or its input. Nothing has been written.
    /// </exception>
    public async Task WriteAsync(
        Stream destination, Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> wrap,
        KeysetFormat format = KeysetFormat.Json, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(destination);
        ArgumentNullException.ThrowIfNull(wrap);
        StoredFile.RequireKnown(format);
        using SecretBytes plain = CopyForWrapping(out KeysetSummary summary);
        byte[]? wrapped = await WrapCopyAsync(plain, wrap, cancellationToken).ConfigureAwait(false);
        if (wrapped is null or [] || CryptographicOperations.FixedTimeEquals(wrapped, plain.Span))
        {
            throw new InvalidOperationException("The function that wraps the keyset returned no ciphertext.");
        }

        using SecretBytes encoded = StoredFile.Encode(Join(wrapped, summary), format);
        await destination.WriteAsync(encoded.Span.ToArray(), cancellationToken).ConfigureAwait(false);
        await destination.FlushAsync(cancellationToken).ConfigureAwait(false);
    }

    /// <summary>Writes the keys in the clear, and flushes. Whoever can read the output can open every message.</summary>
    /// <param name="destination">A place that is itself protected, such as a secret store.</param>
    /// <param name="format">JSON, which leaves copies of the keys in strings, or binary.</param>
    /// <exception cref="ObjectDisposedException">The keyset has been disposed.</exception>
    public void WriteUnprotected(Stream destination, KeysetFormat format = KeysetFormat.Json)
    {
        ArgumentNullException.ThrowIfNull(destination);
        StoredFile.RequireKnown(format);
        using PlainKeyset keyset = CopyStored();
        Write(destination, keyset, format);
    }

    private static Keyset FromUnwrapped(ReadOnlySpan<byte> unwrapped, KeysetFormat format)
    {
        using PlainKeyset keyset = StoredFile.ParseUnwrapped(unwrapped);
        return new(keyset, format);
    }

    // The function takes memory, and might keep it. So it gets a pinned array of its own, and never one from a pool.
    private static async Task<byte[]?> WrapCopyAsync(
        SecretBytes plain, Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> wrap, CancellationToken cancellation)
    {
        byte[] copy = GC.AllocateArray<byte>(plain.Span.Length, pinned: true);
        plain.Span.CopyTo(copy);
        try
        {
            // The result is copied, in case it is the very array that is about to be cleared.
            return (await wrap(copy, cancellation).ConfigureAwait(false))?.ToArray();
        }
        finally
        {
            CryptographicOperations.ZeroMemory(copy);
        }
    }

    private static WrappedKeyset Join(byte[] wrapped, KeysetSummary summary) =>
        new() { EncryptedKeyset = ByteString.CopyFrom(wrapped), KeysetInfo = summary };

    private static void Write(Stream destination, IMessage message, KeysetFormat format)
    {
        using SecretBytes encoded = StoredFile.Encode(message, format);
        destination.Write(encoded.Span);
        destination.Flush();
    }

    private SecretBytes CopyForWrapping(out KeysetSummary summary)
    {
        using PlainKeyset keyset = CopyStored();
        summary = keyset.Summarize();
        return StoredFile.Serialize(keyset);
    }
}
