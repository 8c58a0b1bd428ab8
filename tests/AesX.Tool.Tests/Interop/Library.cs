using AesX.Hazmat;

namespace AesX.Tool.Tests.Interop;

/// <summary>Runs a case through the library's public API, with a tag after its ciphertext as the peers have it.</summary>
internal static class Library
{
    public static byte[] Transform(Case test, byte[] input, bool encrypts) => test.Mode switch
    {
        "gcm" => GcmInPieces(test, input, encrypts),
        "ccm" => Aead(new CcmCipher(test.Key, test.Iv.Length, test.Bits / 8), test, input, encrypts),
        "gcm-siv" => Aead(new GcmSivCipher(test.Key), test, input, encrypts),
        "siv" => Siv(test, input, encrypts),
        "kw" => encrypts ? KeyWrap.Wrap(test.Key, input) : KeyWrap.Unwrap(test.Key, input),
        "kwp" => encrypts ? KeyWrap.WrapPadded(test.Key, input) : KeyWrap.UnwrapPadded(test.Key, input),
        _ => Unauthenticated(test, input, encrypts),
    };

    private static byte[] GcmInPieces(Case test, byte[] input, bool encrypts)
    {
        // Not a multiple of the block size, so that most pieces start inside a block.
        const int Piece = 1003;
        int tagSize = test.Bits / 8, length = encrypts ? input.Length : input.Length - tagSize;
        byte[] output = new byte[encrypts ? length + tagSize : length];
        using IncrementalGcm gcm = encrypts
            ? IncrementalGcm.CreateEncryptor(test.Key, test.Iv, test.AssociatedData.SingleOrDefault(), tagSize)
            : IncrementalGcm.CreateDecryptor(test.Key, test.Iv, test.AssociatedData.SingleOrDefault(), tagSize);
        for (int at = 0; at < length; at += Piece)
        {
            gcm.Transform(input.AsSpan(at, Math.Min(Piece, length - at)), output.AsSpan(at));
        }

        if (encrypts)
        {
            gcm.GetTag(output.AsSpan(length));
        }
        else
        {
            gcm.VerifyTag(input.AsSpan(length));
        }

        return output;
    }

    private static byte[] Aead(AeadCipher cipher, Case test, byte[] input, bool encrypts)
    {
        using (cipher)
        {
            if (!encrypts)
            {
                return cipher.Open([.. test.Iv, .. input], test.AssociatedData.SingleOrDefault());
            }

            byte[] ciphertext = new byte[input.Length], tag = new byte[test.Bits / 8];
            cipher.Encrypt(test.Iv, input, ciphertext, tag, test.AssociatedData.SingleOrDefault());
            return [.. ciphertext, .. tag];
        }
    }

    private static byte[] Siv(Case test, byte[] input, bool encrypts)
    {
        using var siv = new SivCipher(test.Key);
        if (test.AssociatedData is [byte[] only])
        {
            return encrypts ? siv.Seal(input, only) : siv.Open(input, only);
        }

        ReadOnlyMemory<byte>[] list = [.. test.AssociatedData];
        return encrypts ? siv.SealWithList(input, list) : siv.OpenWithList(input, list);
    }

    private static byte[] Unauthenticated(Case test, byte[] input, bool encrypts)
    {
        using BlockCipher aes = BlockCipher.CreateAes(test.Key);
        byte[] output = new byte[input.Length];
        switch (test.Mode)
        {
            case "cbc":
                return encrypts ? aes.EncryptCbc(input, test.Iv) : aes.DecryptCbc(input, test.Iv);
            case "ecb":
                return encrypts ? aes.EncryptEcb(input, PaddingMode.PKCS7) : aes.DecryptEcb(input, PaddingMode.PKCS7);
            case "cfb" when encrypts:
                aes.EncryptCfb(input, test.Iv, output, test.Bits);
                return output;
            case "cfb":
                aes.DecryptCfb(input, test.Iv, output, test.Bits);
                return output;
            case "ofb":
                aes.TransformOfb(test.Iv, input, output);
                return output;
            default:
                Assert.Equal("ctr", test.Mode);
                CounterLayout layout = test.Bits switch
                {
                    32 => CounterLayout.BigEndian32,
                    64 => CounterLayout.BigEndian64,
                    _ => CounterLayout.BigEndian,
                };
                aes.TransformCtrWith(layout, test.Iv, input, output);
                return output;
        }
    }
}
