using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// Authenticated encryption of messages that fit in memory, under one key. It is safe to share among threads.
/// </summary>
/// <remarks>
/// <para>
/// Prefer <see cref="Seal"/> and <see cref="Open"/>, which look after the nonce. For streams see <see cref="Cobblestone"/>.
/// </para>
/// <para>
/// Plaintext and ciphertext may be exactly the same bytes; any other overlap with an output is refused.
/// Methods that take a destination allocate nothing.
/// </para>
/// </remarks>
public abstract class AeadCipher : IDisposable
{
    private protected AeadCipher(int nonceSize, int tagSize) => (NonceSizeInBytes, TagSizeInBytes) = (nonceSize, tagSize);

    /// <summary>The length of the nonce that a sealed message starts with.</summary>
    public int NonceSizeInBytes { get; }

    /// <summary>The length of every tag.</summary>
    public int TagSizeInBytes { get; }

    /// <summary>
    /// The back ends that this key runs on, such as <c>x86-aesni+pclmul-512</c>. It is for logs and
    /// diagnostics: later versions may add names.
    /// </summary>
    public abstract string Backend { get; }

    private protected abstract KeyMemory Key { get; }

    /// <summary>Encrypts under the caller's nonce, with the arguments of <see cref="AesGcm"/>.</summary>
    /// <param name="nonce">
    /// Never use one twice with a key: except in <see cref="GcmSivCipher"/>, that reveals plaintext and lets others
    /// forge messages.
    /// </param>
    /// <param name="plaintext">The input.</param>
    /// <param name="ciphertext">Receives the output, and is exactly as long as the input.</param>
    /// <param name="tag">Receives the tag, and is exactly <see cref="TagSizeInBytes"/> long.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Decryption needs the same.</param>
    /// <exception cref="ArgumentException">A length is wrong, or buffers overlap. Nothing has been written.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public void Encrypt(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext, Span<byte> tag,
        ReadOnlySpan<byte> associatedData = default)
    {
        RequireSizes(nonce, tag, encrypts: true);
        Require.Length(ciphertext, plaintext.Length);
        Require.InPlaceOrApart(plaintext, ciphertext);
        Require.Apart(ciphertext, nonce, associatedData);
        Require.Apart(tag, nonce, associatedData);
        Require.Apart(tag, plaintext, ciphertext);
        EncryptValid(nonce, plaintext, ciphertext, tag, associatedData);
    }

    /// <summary>Checks and decrypts, with the arguments of <see cref="AesGcm"/>.</summary>
    /// <param name="nonce">The one that the message was encrypted with.</param>
    /// <param name="ciphertext">The input.</param>
    /// <param name="tag">Exactly <see cref="TagSizeInBytes"/> long.</param>
    /// <param name="plaintext">Receives the output, and is exactly as long as the input.</param>
    /// <param name="associatedData">What the message was encrypted with.</param>
    /// <exception cref="ArgumentException">A length is wrong, or buffers overlap. Nothing has been written.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic. The output has been cleared.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public void Decrypt(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> tag, Span<byte> plaintext,
        ReadOnlySpan<byte> associatedData = default)
    {
        RequireDecryptable(nonce, ciphertext, tag, plaintext, associatedData);
        Require.Authentic(TryDecryptValid(nonce, ciphertext, tag, plaintext, associatedData));
    }

    /// <summary><see cref="Decrypt"/> for callers who expect forgeries, which then cost no exception.</summary>
    /// <inheritdoc cref="Decrypt" path="/param"/>
    /// <returns>Whether the message is authentic. If not, the output has been cleared.</returns>
    /// <exception cref="ArgumentException">A length is wrong, or buffers overlap. Nothing has been written.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public bool TryDecrypt(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> tag, Span<byte> plaintext,
        ReadOnlySpan<byte> associatedData = default)
    {
        RequireDecryptable(nonce, ciphertext, tag, plaintext, associatedData);
        return TryDecryptValid(nonce, ciphertext, tag, plaintext, associatedData);
    }

    /// <summary>The length of a sealed message: the plaintext's, plus a nonce and a tag.</summary>
    /// <param name="plaintextLength">The length of the plaintext, in bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative or too great.</exception>
    public int GetSealedLength(int plaintextLength)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(plaintextLength);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(plaintextLength, int.MaxValue - NonceSizeInBytes - TagSizeInBytes);
        return NonceSizeInBytes + plaintextLength + TagSizeInBytes;
    }

    /// <summary>The length of the plaintext in a sealed message: the message's, less a nonce and a tag.</summary>
    /// <param name="sealedLength">The length of the message, in bytes.</param>
    /// <returns>
    /// 0 for a message that is too short to be authentic, so any length that was received can size a buffer.
    /// </returns>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative.</exception>
    public int GetOpenedLength(int sealedLength)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(sealedLength);
        return Math.Max(0, sealedLength - NonceSizeInBytes - TagSizeInBytes);
    }

    /// <summary>Encrypts under a random nonce.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The nonce, the ciphertext and the tag, in that order.</returns>
    /// <exception cref="ArgumentException">The message would not fit in an array, or is too long for CCM.</exception>
    /// <exception cref="InvalidOperationException">A <see cref="CcmCipher"/>'s nonce is too short to be random.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] Seal(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default)
    {
        byte[] message =
            GC.AllocateUninitializedArray<byte>(Require.FitsInArray(GetSealedLength(plaintext.Length), nameof(plaintext)));
        SealInto(plaintext, message, associatedData);
        return message;
    }

    /// <summary><see cref="Seal"/> into the caller's memory.</summary>
    /// <param name="plaintext">
    /// The input. To work in place, put it <see cref="NonceSizeInBytes"/> into the destination.
    /// </param>
    /// <param name="destination">At least <see cref="GetSealedLength"/> bytes.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The length of the message.</returns>
    /// <exception cref="ArgumentException">
    /// The destination is too short, the message is too long for CCM, or buffers overlap. Nothing has been written.
    /// </exception>
    /// <exception cref="InvalidOperationException">A <see cref="CcmCipher"/>'s nonce is too short to be random.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public int SealInto(ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default)
    {
        RequireSealable(plaintext);
        destination = Require.Room(destination, GetSealedLength(plaintext.Length));
        Span<byte> nonce = destination[..NonceSizeInBytes];
        Span<byte> ciphertext = destination.Slice(NonceSizeInBytes, plaintext.Length);
        Require.Apart(destination, associatedData, plaintext == ciphertext ? default : plaintext);
        Key.ThrowIfDisposed(this);
        RandomNonces.Fill(nonce);
        EncryptValid(nonce, plaintext, ciphertext, destination[^TagSizeInBytes..], associatedData);
        return destination.Length;
    }

    /// <summary>Checks and decrypts what <see cref="Seal"/> made.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic, or is too short to be one.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] Open(ReadOnlySpan<byte> message, ReadOnlySpan<byte> associatedData = default)
    {
        byte[] plaintext = new byte[Require.FitsInArray(GetOpenedLength(message.Length), nameof(message))];
        OpenInto(message, plaintext, associatedData);
        return plaintext;
    }

    /// <summary><see cref="Open"/> into the caller's memory.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">
    /// At least <see cref="GetOpenedLength"/> bytes. To work in place, start it <see cref="NonceSizeInBytes"/> into the
    /// message.
    /// </param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The length of the plaintext.</returns>
    /// <exception cref="ArgumentException">
    /// The destination is too short, or buffers overlap. Nothing has been written.
    /// </exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic, or is too short to be one. The output has been cleared.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public int OpenInto(ReadOnlySpan<byte> message, Span<byte> destination, ReadOnlySpan<byte> associatedData = default)
    {
        Require.Authentic(TryOpenInto(message, destination, out int length, associatedData));
        return length;
    }

    /// <summary><see cref="OpenInto"/> for callers who expect forgeries, which then cost no exception.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">
    /// As for <see cref="OpenInto"/>. One that is too short throws, so false has only one meaning.
    /// </param>
    /// <param name="bytesWritten">The length of the plaintext, or 0 if the message is not authentic.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>Whether the message is authentic. If not, the output has been cleared.</returns>
    /// <exception cref="ArgumentException">
    /// The destination is too short, or buffers overlap. Nothing has been written.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public bool TryOpenInto(
        ReadOnlySpan<byte> message, Span<byte> destination, out int bytesWritten,
        ReadOnlySpan<byte> associatedData = default)
    {
        bytesWritten = 0;
        if (message.Length < NonceSizeInBytes + TagSizeInBytes)
        {
            return false;
        }

        destination = Require.Room(destination, GetOpenedLength(message.Length));
        ReadOnlySpan<byte> ciphertext = message.Slice(NonceSizeInBytes, destination.Length);
        Require.Apart(destination, associatedData, ciphertext == destination ? default : message);
        bool isAuthentic =
            TryDecryptValid(message[..NonceSizeInBytes], ciphertext, message[^TagSizeInBytes..], destination, associatedData);
        bytesWritten = isAuthentic ? destination.Length : 0;
        return isAuthentic;
    }

    /// <summary>Clears the key. Calls that are already running finish with it first; later ones throw.</summary>
    [SuppressMessage("Usage", "CA1816", Justification = "No subclass has a finalizer, and there are none outside.")]
    public void Dispose() => Key.Dispose();

    private protected abstract void RequireNonce(ReadOnlySpan<byte> nonce, bool encrypts);

    private protected virtual void RequireSealable(ReadOnlySpan<byte> plaintext)
    {
    }

    /// <summary>
    /// Leases the key, and writes the output and the 16-byte tag that the message should have. In decryption,
    /// <paramref name="tag"/> starts as the received tag with every bit inverted, so leaving it alone rejects the message.
    /// </summary>
    private protected abstract unsafe void Transform(in AeadMessage message, byte* tag);

    /// <summary>The same with no pinning here, if one kernel takes the whole message. The nonce has its usual length.</summary>
    private protected virtual unsafe bool TryTransformWhole(
        bool encrypts, ref byte source, ref byte destination, ref byte nonce, int length, byte* tag,
        ref byte associatedData, int associatedLength) => false;

    [MethodImpl(Jit.Inline)]
    private void RequireSizes(ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> tag, bool encrypts)
    {
        if (nonce.Length != NonceSizeInBytes)
        {
            RequireNonce(nonce, encrypts);
        }

        Require.Length(tag, TagSizeInBytes);
    }

    [MethodImpl(Jit.Inline)]
    private void RequireDecryptable(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> tag, Span<byte> plaintext,
        ReadOnlySpan<byte> associatedData)
    {
        RequireSizes(nonce, tag, encrypts: false);
        Require.Length(plaintext, ciphertext.Length);
        Require.InPlaceOrApart(ciphertext, plaintext);
        Require.Apart(plaintext, nonce, associatedData);
        Require.Apart(plaintext, tag, default);
    }

    [MethodImpl(Jit.Inline)]
    private unsafe void EncryptValid(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext, Span<byte> tag,
        ReadOnlySpan<byte> associatedData)
    {
        Vector128<byte> computed;
        Transform(encrypts: true, nonce, plaintext, ciphertext, associatedData, &computed);
        Tags.WriteAndClear(&computed, tag);
    }

    [MethodImpl(Jit.Inline)]
    private unsafe bool TryDecryptValid(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> tag, Span<byte> plaintext,
        ReadOnlySpan<byte> associatedData)
    {
        Vector128<byte> computed = ~Tags.Load(tag);
        Transform(encrypts: false, nonce, ciphertext, plaintext, associatedData, &computed);
        return Tags.CheckOrClearOutput(&computed, tag, plaintext);
    }

    // Each span is passed as a reference and a length, because Windows would pass a span by a copy that the JIT zeroes first.
    [MethodImpl(Jit.Inline)]
    private unsafe void Transform(
        bool encrypts, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> source, Span<byte> destination,
        ReadOnlySpan<byte> associatedData, Vector128<byte>* tag)
    {
        ref byte input = ref MemoryMarshal.GetReference(source), output = ref MemoryMarshal.GetReference(destination);
        ref byte nonceStart = ref MemoryMarshal.GetReference(nonce), data = ref MemoryMarshal.GetReference(associatedData);
        if (nonce.Length != NonceSizeInBytes || !TryTransformWhole(
            encrypts, ref input, ref output, ref nonceStart, source.Length, (byte*)tag, ref data, associatedData.Length))
        {
            PinAndTransform(
                ref nonceStart, ref data, ref input, ref output, (byte*)tag,
                nonce.Length, associatedData.Length, source.Length, encrypts);
        }
    }

    /// <summary>
    /// Inlined into a program that zeroes its locals, this would get the wide stores that <see cref="AeadMessage"/> avoids.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private unsafe void PinAndTransform(
        ref byte nonce, ref byte associatedData, ref byte source, ref byte destination, byte* tag,
        int nonceLength, int associatedLength, int length, bool encrypts)
    {
        fixed (byte* nonceStart = &nonce, associatedStart = &associatedData, input = &source, output = &destination)
        {
            Transform(new(encrypts, nonceStart, nonceLength, associatedStart, associatedLength, input, output, length), tag);
        }
    }
}
