using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace AesX.Benchmarks.Peers;

/// <summary>Its EVP interface, with a cipher that is fetched once and a context that is kept even for a new key.</summary>
internal sealed unsafe class OpenSslPeer() : Peer("OpenSSL", [.. Enum.GetValues<Mode>().Except([Mode.Xaes])])
{
    public const string Variable = "AESX_OPENSSL";

    private const int SetIvLength = 0x9, GetTag = 0x10, SetTag = 0x11;

    private static readonly NativePeerLibrary Library = new(
        "libcrypto", Variable, "EVP_CIPHER_fetch",
        "libcrypto.so.4", "libcrypto.so.3", "libcrypto.4.dylib", "libcrypto.3.dylib", "libcrypto-4-x64.dll", "libcrypto-3-x64.dll");

    public override string? Absence => Library.Absence;

    /// <summary>The setting that hides them: the bits to clear of CPUID's leaf 1, and then of its leaf 7.</summary>
    public static string Hide(Features hidden)
    {
        ulong Bits(Features feature, params int[] bits) =>
            hidden.HasFlag(feature) ? bits.Aggregate(0UL, (all, bit) => all | (1UL << bit)) : 0;
        return $"OPENSSL_ia32cap=~0x{Bits(Features.Aes, 33, 57) | Bits(Features.Avx, 60) | Bits(Features.Vectors, 41):x}" +
            $":~0x{Bits(Features.Avx512, 16, 17, 30, 31) | Bits(Features.Vaes, 40, 41, 42) | Bits(Features.Avx2, 5):x}";
    }

    /// <summary>
    /// Makes .NET's own classes run on the OpenSSL that the user named. They find it by its name once it is loaded.
    /// </summary>
    [ModuleInitializer]
    public static void ShareWithDotNet()
    {
        if (OperatingSystem.IsLinux() && NativePeerLibrary.GetPath(Variable) is { } path && Library.Absence is null)
        {
            int major = ((delegate* unmanaged<int>)Library["OPENSSL_version_major"])();
            if (NativeLibrary.TryLoad(Path.Join(Path.GetDirectoryName(path), $"libssl.so.{major}"), out _))
            {
                var set = (delegate* unmanaged<byte*, byte*, int, int>)NativeLibrary.GetExport(
                    NativeLibrary.GetMainProgramHandle(), "setenv");
                fixed (byte* name = "DOTNET_OPENSSL_VERSION_OVERRIDE\0"u8, value = Encoding.ASCII.GetBytes($"{major}\0"))
                {
                    set(name, value, 1);
                }
            }
        }
    }

    public override string Describe(Work work) =>
        string.Join(' ', Marshal.PtrToStringUTF8(((delegate* unmanaged<int, nint>)Library["OpenSSL_version"])(0))!.Split(' ').Take(2));

    protected override string? ExplainLimit(Work work, int bytes, Features hidden) =>
        work.Mode == Mode.GcmSiv && Fetch(work) == 0 ? "OpenSSL has GCM-SIV only from version 3.2." : null;

    protected override Contender Start(Message m)
    {
        if (m.Work.Mode == Mode.Cmac)
        {
            return Cmac(m);
        }

        var begin = (delegate* unmanaged<nint, nint, byte*, byte*, int, nint, int>)Library["EVP_CipherInit_ex2"];
        var update = (delegate* unmanaged<nint, byte*, int*, byte*, int, int>)Library["EVP_CipherUpdate"];
        var finish = (delegate* unmanaged<nint, byte*, int*, int>)Library["EVP_CipherFinal_ex"];
        var control = (delegate* unmanaged<nint, int, int, byte*, int>)Library["EVP_CIPHER_CTX_ctrl"];
        nint context = ((delegate* unmanaged<nint>)Library["EVP_CIPHER_CTX_new"])();
        bool decrypts = m.Work.Decrypts, isXts = m.Work.Mode == Mode.Xts, isCcm = m.Work.Mode == Mode.Ccm;
        Pinned iv = isXts ? new(16) : m.Nonce, data = m.AssociatedData;
        byte* input = m.Input, output = m.Output, tag = m.TagStart;
        int length = m.Length;

        // Its SIV can begin another message only with the key.
        byte* newKey = m.Work.HasNewKey || m.Work.Mode == Mode.Siv ? m.Key.Start : null;
        Library.Check(begin(context, Fetch(m.Work), null, null, decrypts ? 0 : 1, 0) == 1 &&
            (!isCcm || (control(context, SetIvLength, iv.Length, null) == 1 && control(context, SetTag, 16, null) == 1)) &&
            begin(context, 0, m.Key.Start, null, -1, 0) == 1);

        // Only decryption would hold a block back for padding, and the setting costs time in every later start.
        Library.Check(m.Work is not { Decrypts: true, Mode: Mode.Ecb or Mode.Cbc } ||
            ((delegate* unmanaged<nint, int, int>)Library["EVP_CIPHER_CTX_set_padding"])(context, 0) == 1);
        void Authenticated()
        {
            int written;
            Library.Check(
                begin(context, 0, newKey, iv.Start, -1, 0) == 1 &&
                (!decrypts || control(context, SetTag, 16, tag) == 1) &&
                (!isCcm || update(context, null, &written, null, length) == 1) &&
                (data.Length == 0 || update(context, null, &written, data.Start, data.Length) == 1) &&
                update(context, output, &written, input, length) == 1 &&
                finish(context, output, &written) == 1 &&
                (decrypts || control(context, GetTag, 16, tag) == 1));
        }

        void Wrap()
        {
            int written;
            Library.Check(begin(context, 0, newKey, null, -1, 0) == 1 &&
                update(context, m.Destination.Start, &written, m.Source.Start, m.Source.Length) == 1);
        }

        void Plain()
        {
            int size = isXts ? Math.Min(m.Source.Length, Message.SectorSize) : m.Source.Length, written;
            for (int start = 0; start < m.Source.Length; start += size)
            {
                if (isXts)
                {
                    *iv.Start = (byte)(start / Message.SectorSize);
                }

                Library.Check((m.Work.Mode == Mode.Ecb || begin(context, 0, null, iv.Start, -1, 0) == 1) &&
                    update(context, m.Destination.Start + start, &written, m.Source.Start + start, size) == 1);
            }
        }

        Action run = m.Work.Mode == Mode.Wrap ? Wrap : m.Work.HasTag || m.Work.Mode == Mode.Siv ? Authenticated : Plain;
        return new(run, Library.Releasing("EVP_CIPHER_CTX_free", context));
    }

    private static Contender Cmac(Message m)
    {
        var begin = (delegate* unmanaged<nint, byte*, nint, nint, nint, int>)Library["CMAC_Init"];
        var update = (delegate* unmanaged<nint, byte*, nint, int>)Library["CMAC_Update"];
        var finish = (delegate* unmanaged<nint, byte*, nint*, int>)Library["CMAC_Final"];
        nint context = ((delegate* unmanaged<nint>)Library["CMAC_CTX_new"])();
        Library.Check(begin(context, m.Key.Start, m.Key.Length, Fetch(m.Work with { Mode = Mode.Cbc }), 0) == 1);
        void Run()
        {
            nint written;
            Library.Check(begin(context, null, 0, 0, 0) == 1 && update(context, m.Source.Start, m.Source.Length) == 1 &&
                finish(context, m.Tag.Start, &written) == 1);
        }

        return new(Run, Library.Releasing("CMAC_CTX_free", context));
    }

    /// <summary>Zero if this version lacks it.</summary>
    private static nint Fetch(Work work)
    {
        fixed (byte* name = Encoding.ASCII.GetBytes($"AES-{work.KeyBits}-{work.ModeName}\0"))
        {
            return ((delegate* unmanaged<nint, byte*, nint, nint>)Library["EVP_CIPHER_fetch"])(0, name, 0);
        }
    }
}
