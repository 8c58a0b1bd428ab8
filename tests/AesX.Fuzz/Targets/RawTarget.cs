using System.Buffers.Binary;
using AesX.Files.Hazmat;
using AesX.Hazmat;

namespace AesX.Fuzz;

/// <summary>The layouts of <c>openssl enc</c> and of GCM. The first byte picks one, and the rest is the file.</summary>
internal sealed class RawTarget : Target
{
    private const string Passphrase = "walrus quartz";
    private const int Block = 16, GcmIvSize = 12, TagSize = 16, LongSalt = 16, UsualSalt = 8;

    private static readonly byte[] Key = SeedData.Bytes(16, seed: 1), Iv = SeedData.Bytes(Block, seed: 2);

    private static readonly Layout[] Layouts =
    [
        new(Mode: null, Keying.Key, PaddingMode.None),
        new(Mode: null, Keying.IvPrefix, PaddingMode.None),
        .. from mode in Enum.GetValues<OpenSslMode>()
           from keying in Enum.GetValues<Keying>()
           from padding in new[] { PaddingMode.None, PaddingMode.PKCS7, PaddingMode.Zeros }
           where mode is OpenSslMode.Cbc or OpenSslMode.Ecb || padding == PaddingMode.None
           where (mode, keying) != (OpenSslMode.Ecb, Keying.IvPrefix)
           select new Layout(mode, keying, padding),
    ];

    private enum Keying { Key, IvPrefix, Pbkdf2, BytesToKey }

    public override IEnumerable<byte[]> Seeds =>
        Layouts.Select((layout, index) => (byte[])[(byte)index, .. Encrypt(layout)]);

    public override IEnumerable<string> Words => ["Salted__", "U2FsdGVkX1", "\u0089AESX\r\n\x1A", "\xFF\xFE", "\0"];

    public override bool Check(byte[] input)
    {
        (Layout layout, byte[] file) =
            input is [byte first, .. var rest] ? (Layouts[first % Layouts.Length], rest) : (Layouts[0], []);
        Reading reading = Reading.OfFileAndPipe(
            file, source => Decrypt(layout, source), typeof(InvalidDataException), typeof(CryptographicException));
        byte[]? expected = layout.Mode is null ? OpenGcmWithDotNet(layout, file) : DecryptWithDotNet(layout, file);
        reading.Hiding(Passphrase, Convert.ToHexStringLower(Key));
        Require(reading.Is(expected), $"it agrees with .NET's AES ({layout})");
        return reading.IsAccepted;
    }

    private static byte[] Decrypt(Layout layout, Stream source)
    {
        using var output = new MemoryStream();
        bool hasPrefix = layout.Keying == Keying.IvPrefix;
        if (layout.Mode is not { } mode)
        {
            new GcmFormat { IvPrefix = hasPrefix }.Decrypt(Key, hasPrefix ? [] : Iv[..GcmIvSize], source, output);
            return output.ToArray();
        }

        var format = new OpenSslFormat(mode)
        {
            IvPrefix = hasPrefix,
            Padding = layout.Padding,

            // .NET does not look for PKCS#7 padding where zeros are expected.
            OnWarning = _ => { },
        };
        if (layout.Keying is Keying.Key or Keying.IvPrefix)
        {
            using var cipher = BlockCipher.CreateAes(Key);
            format.Decrypt(cipher, hasPrefix || mode == OpenSslMode.Ecb ? [] : Iv, source, output);
        }
        else
        {
            using var passphrase = new OpenSslPassphrase(Passphrase, Key.Length)
            {
                Kdf = layout.Keying == Keying.Pbkdf2 ? OpenSslKdf.Pbkdf2 : OpenSslKdf.EvpBytesToKey,
                Iterations = 1,
                SaltSizeInBytes = LongSalt,
            };
            format.Decrypt(passphrase, source, output);
        }

        return output.ToArray();
    }

    // Only a tag and PKCS#7 padding can be wrong, so any other blocks are a valid ciphertext.
    private static byte[] Encrypt(Layout layout)
    {
        byte[] header = SeedData.Bytes(layout.HeaderSize, seed: 3), body = SeedData.Bytes(3 * Block, seed: 4);
        if (layout.Keying is Keying.Pbkdf2 or Keying.BytesToKey)
        {
            "Salted__"u8.CopyTo(header);
        }

        (byte[] key, byte[] iv) = Derive(layout, header)!.Value;
        if (layout.Mode is null)
        {
            using var gcm = new AesGcm(key, TagSize);
            byte[] tag = new byte[TagSize];
            gcm.Encrypt(iv[..GcmIvSize], body, body, tag);
            return [.. header, .. body, .. tag];
        }

        using var aes = Aes.Create();
        aes.Key = key;
        return layout.Padding != PaddingMode.PKCS7 ? [.. header, .. body]
            : layout.Mode == OpenSslMode.Cbc ? [.. header, .. aes.EncryptCbc(body[5..], iv)]
            : [.. header, .. aes.EncryptEcb(body[5..], PaddingMode.PKCS7)];
    }

    private static (byte[] Key, byte[] Iv)? Derive(Layout layout, byte[] file)
    {
        if (file.Length < layout.HeaderSize)
        {
            return null;
        }

        if (layout.Keying is Keying.Key or Keying.IvPrefix)
        {
            return (Key, layout.Keying == Keying.Key ? Iv : file[..layout.HeaderSize]);
        }

        byte[] passphrase = Encoding.UTF8.GetBytes(Passphrase), salt = file[8..layout.HeaderSize];
        byte[] derived = layout.Keying == Keying.Pbkdf2
            ? Rfc2898DeriveBytes.Pbkdf2(passphrase, salt, 1, HashAlgorithmName.SHA256, Key.Length + Block)
            : SHA256.HashData([.. passphrase, .. salt]);
        return file.StartsWith("Salted__"u8) ? (derived[..Key.Length], derived[Key.Length..]) : null;
    }

    private static byte[]? OpenGcmWithDotNet(Layout layout, byte[] file)
    {
        if (file.Length < layout.HeaderSize + TagSize)
        {
            return null;
        }

        using var gcm = new AesGcm(Key, TagSize);
        byte[] body = file[layout.HeaderSize..^TagSize];
        try
        {
            gcm.Decrypt(Derive(layout, file)!.Value.Iv[..GcmIvSize], body, file[^TagSize..], body);
            return body;
        }
        catch (AuthenticationTagMismatchException)
        {
            return null;
        }
    }

    private static byte[]? DecryptWithDotNet(Layout layout, byte[] file)
    {
        if (Derive(layout, file) is not var (key, iv))
        {
            return null;
        }

        using var aes = Aes.Create();
        aes.Key = key;
        byte[] body = file[layout.HeaderSize..], whole = [.. body, .. new byte[-body.Length & (Block - 1)]];
        byte[]? plain = layout.Mode switch
        {
            OpenSslMode.Cbc or OpenSslMode.Ecb when body.Length != whole.Length => null,
            OpenSslMode.Cbc => aes.DecryptCbc(body, iv, PaddingMode.None),
            OpenSslMode.Ecb => aes.DecryptEcb(body, PaddingMode.None),
            OpenSslMode.Cfb8 => aes.DecryptCfb(body, iv),
            OpenSslMode.Cfb => aes.DecryptCfb(whole, iv, feedbackSizeInBits: 128)[..body.Length],

            // OFB's key stream is CBC over zeros.
            OpenSslMode.Ofb => Xor(body, aes.EncryptCbc(new byte[whole.Length], iv, PaddingMode.None)),
            _ => Xor(body, aes.EncryptEcb(Count(iv, whole.Length), PaddingMode.None)),
        };
        return (layout.Padding, plain) switch
        {
            (PaddingMode.PKCS7, [.., > 0 and <= Block and var count]) when plain[^count..].All(value => value == count) =>
                plain[..^count],
            (PaddingMode.PKCS7, _) => null,
            (PaddingMode.Zeros, [_, ..]) => [.. plain[..^Block], .. plain.AsSpan(^Block).TrimEnd((byte)0)],
            _ => plain,
        };
    }

    private static byte[] Xor(byte[] data, byte[] stream) => [.. data.Zip(stream, (left, right) => (byte)(left ^ right))];

    private static byte[] Count(byte[] iv, int length)
    {
        byte[] counters = new byte[length];
        UInt128 counter = BinaryPrimitives.ReadUInt128BigEndian(iv);
        for (int at = 0; at < length; at += Block)
        {
            BinaryPrimitives.WriteUInt128BigEndian(counters.AsSpan(at), counter++);
        }

        return counters;
    }

    /// <summary>GCM has no mode.</summary>
    private sealed record Layout(OpenSslMode? Mode, Keying Keying, PaddingMode Padding)
    {
        public int HeaderSize => Keying switch
        {
            Keying.Key => 0,
            Keying.IvPrefix => Mode is null ? GcmIvSize : Block,
            _ => "Salted__".Length + (Keying == Keying.Pbkdf2 ? LongSalt : UsualSalt),
        };
    }
}
