using System.Runtime.InteropServices;

namespace AesX.Benchmarks.Contenders;

/// <summary>The functions of the libcrypto that AESX_OPENSSL names, or else of the system's.</summary>
internal static unsafe partial class OpenSsl
{
    private const string PathVariable = "AESX_OPENSSL";
    private const string Library = "libcrypto";

    private static readonly string[] SystemNames =
        ["libcrypto.so.4", "libcrypto.so.3", "libcrypto.4.dylib", "libcrypto.3.dylib", "libcrypto-4-x64.dll", "libcrypto-3-x64.dll"];

    private static readonly nint Handle = Load();

    // Explicit, so that the resolver is set before the first call into the library.
    static OpenSsl() => NativeLibrary.SetDllImportResolver(typeof(OpenSsl).Assembly, (name, _, _) => name == Library ? Handle : 0);

    /// <summary>Why it cannot run here.</summary>
    public static string? Missing =>
        Handle != 0 ? null : GivenPath is null ? $"No libcrypto was found. Set {PathVariable} to its path." : $"The libcrypto that {PathVariable} names does not load.";

    /// <summary>Such as "OpenSSL 3.0.19".</summary>
    public static string Version => string.Join(' ', Marshal.PtrToStringUTF8(GetVersion(0))!.Split(' ').Take(2));

    public static string Description => Missing ?? Version;

    private static string? GivenPath => Environment.GetEnvironmentVariable(PathVariable) is { Length: > 0 } path ? path : null;

    public static void Check(int result)
    {
        if (result != 1)
        {
            throw new InvalidOperationException("An OpenSSL call failed.");
        }
    }

    /// <summary>Zero if this version lacks it.</summary>
    public static nint GetCipher(string name) => FetchCipher(0, name, 0);

    [LibraryImport(Library, EntryPoint = "EVP_CIPHER_CTX_new")]
    public static partial nint NewContext();

    [LibraryImport(Library, EntryPoint = "EVP_CIPHER_CTX_free")]
    public static partial void FreeContext(nint context);

    [LibraryImport(Library, EntryPoint = "EVP_CIPHER_CTX_set_padding")]
    public static partial int SetPadding(nint context, int padding);

    [LibraryImport(Library, EntryPoint = "EVP_CipherInit_ex")]
    public static partial int Initialize(nint context, nint cipher, nint engine, ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, int encrypt);

    [LibraryImport(Library, EntryPoint = "EVP_CipherUpdate")]
    public static partial int Update(nint context, Span<byte> output, out int written, ReadOnlySpan<byte> input, int length);

    [LibraryImport(Library, EntryPoint = "EVP_CipherFinal_ex")]
    public static partial int Finish(nint context, Span<byte> output, out int written);

    [LibraryImport(Library, EntryPoint = "EVP_CIPHER_CTX_ctrl")]
    public static partial int Control(nint context, int command, int length, Span<byte> bytes);

    [LibraryImport(Library, EntryPoint = "CMAC_CTX_new")]
    public static partial nint NewCmac();

    [LibraryImport(Library, EntryPoint = "CMAC_CTX_free")]
    public static partial void FreeCmac(nint context);

    [LibraryImport(Library, EntryPoint = "CMAC_Init")]
    public static partial int InitializeCmac(nint context, ReadOnlySpan<byte> key, nint keyLength, nint cipher, nint engine);

    [LibraryImport(Library, EntryPoint = "CMAC_Update")]
    public static partial int UpdateCmac(nint context, ReadOnlySpan<byte> input, nint length);

    [LibraryImport(Library, EntryPoint = "CMAC_Final")]
    public static partial int FinishCmac(nint context, Span<byte> tag, out nint written);

    [LibraryImport(Library, EntryPoint = "EVP_CIPHER_fetch", StringMarshalling = StringMarshalling.Utf8)]
    private static partial nint FetchCipher(nint library, string name, nint properties);

    [LibraryImport(Library, EntryPoint = "OpenSSL_version")]
    private static partial nint GetVersion(int kind);

    // A path that the user gave has no fallback, which would time another version under its name.
    private static nint Load() => (GivenPath is { } path ? [path] : SystemNames)
        .Select(name => NativeLibrary.TryLoad(name, out nint handle) && NativeLibrary.TryGetExport(handle, "OpenSSL_version", out _) ? handle : 0)
        .FirstOrDefault(handle => handle != 0);
}
