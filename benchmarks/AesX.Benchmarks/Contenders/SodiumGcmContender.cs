using System.Runtime.InteropServices;

namespace AesX.Benchmarks.Contenders;

/// <summary>libsodium's only AES mode, under a key that is already expanded.</summary>
internal sealed unsafe partial class SodiumGcmContender : IContender
{
    private const string Library = "libsodium";

    private readonly void* _state = NativeMemory.AlignedAlloc(GetStateSize(), 64);
    private readonly GcmInputs _inputs;

    public SodiumGcmContender(GcmInputs inputs)
    {
        _inputs = inputs;
        Check(ExpandKey(_state, inputs.Key));
    }

    /// <summary>Why it cannot run here.</summary>
    public static string? Missing =>
        !NativeLibrary.TryLoad(Library, typeof(SodiumGcmContender).Assembly, null, out _) ? "libsodium has no build for this platform." :
        Initialize() < 0 || IsAvailable() == 0 ? "libsodium's AES needs AES instructions." : null;

    public static string Version => $"libsodium {Marshal.PtrToStringUTF8(GetVersion())}";

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) => Check(_inputs.Work == GcmWork.Decrypt
        ? Decrypt(destination, 0, _inputs.Ciphertext, (ulong)source.Count, _inputs.Tag, 0, 0, _inputs.Nonce, _state)
        : Encrypt(destination, _inputs.Tag, 0, source, (ulong)source.Count, 0, 0, 0, _inputs.Nonce, _state));

    public void Dispose() => NativeMemory.AlignedFree(_state);

    private static void Check(int result)
    {
        if (result != 0)
        {
            throw new InvalidOperationException("A libsodium call failed.");
        }
    }

    [LibraryImport(Library, EntryPoint = "sodium_init")]
    private static partial int Initialize();

    [LibraryImport(Library, EntryPoint = "sodium_version_string")]
    private static partial nint GetVersion();

    [LibraryImport(Library, EntryPoint = "crypto_aead_aes256gcm_is_available")]
    private static partial int IsAvailable();

    [LibraryImport(Library, EntryPoint = "crypto_aead_aes256gcm_statebytes")]
    private static partial nuint GetStateSize();

    [LibraryImport(Library, EntryPoint = "crypto_aead_aes256gcm_beforenm")]
    private static partial int ExpandKey(void* state, ReadOnlySpan<byte> key);

    [LibraryImport(Library, EntryPoint = "crypto_aead_aes256gcm_encrypt_detached_afternm")]
    private static partial int Encrypt(
        Span<byte> ciphertext, Span<byte> tag, nint tagLength, ReadOnlySpan<byte> plaintext, ulong length,
        nint associatedData, ulong associatedLength, nint unused, ReadOnlySpan<byte> nonce, void* state);

    [LibraryImport(Library, EntryPoint = "crypto_aead_aes256gcm_decrypt_detached_afternm")]
    private static partial int Decrypt(
        Span<byte> plaintext, nint unused, ReadOnlySpan<byte> ciphertext, ulong length, ReadOnlySpan<byte> tag,
        nint associatedData, ulong associatedLength, ReadOnlySpan<byte> nonce, void* state);
}
