using AesX.Keysets;

namespace AesX.Fuzz;

/// <summary>A keyset's stream, and the rewrapping of its header.</summary>
internal sealed class KeysetStreamTarget : Target
{
    private static readonly byte[] Plaintext = SeedData.Bytes(40), Key = SeedData.Bytes(32);

    private static readonly byte[] Binding = Convert.FromHexString("894145534B0D0A1A01");

    // Two GCM keys with the same bytes: the primary key 7, and key 8, which has no prefix.
    private static readonly Keyset Keys = Keyset.ReadUnprotected(new MemoryStream(Encoding.UTF8.GetBytes(
        $$"""{"primaryKeyId":7,"key":[{{KeyJson(7, "TINK")}},{{KeyJson(8, "RAW")}}]}""")));

    private static readonly byte[][] Streams = [Build(prefix: [1, 0, 0, 0, 7]), Build(prefix: [])];

    public override IEnumerable<byte[]> Seeds => Streams;

    public override IEnumerable<string> Words => ["\x01\0\0\0\x07", "\0\0\0\0\x08", "\x56", "\x57", "\xFF", "\0"];

    public override bool Check(byte[] input)
    {
        Reading reading = Reading.OfFileAndPipe(input, Decrypt, typeof(AuthenticationTagMismatchException));
        Reading rewrapped = Reading.Of(
            input, () => KeysetStreams.RewrapHeader(Keys, input) ?? input[..KeysetStreams.HeaderSizeInBytes],
            typeof(AuthenticationTagMismatchException));

        Require(!reading.IsAccepted || reading.Is(Plaintext), "a change gives no other plaintext");
        bool isUnchanged = Streams.Any(seed => input.AsSpan().StartsWith(seed.AsSpan(..KeysetStreams.HeaderSizeInBytes)));
        Require(rewrapped.IsAccepted == isUnchanged, "only an unchanged header opens");
        if (reading.IsAccepted)
        {
            byte[] moved = [.. rewrapped.Value!, .. input[KeysetStreams.HeaderSizeInBytes..]];
            Require(KeysetStreams.Decrypt(Keys, moved).SequenceEqual(Plaintext), "a rewrapped stream opens");
        }

        return reading.IsAccepted;
    }

    private static byte[] Decrypt(Stream source)
    {
        using var plaintext = new MemoryStream();
        KeysetStreams.Decrypt(Keys, source, plaintext);
        return plaintext.ToArray();
    }

    private static string KeyJson(int id, string prefix) => $$"""
        {"keyData":{"typeUrl":"type.googleapis.com/google.crypto.tink.AesGcmKey","keyMaterialType":"SYMMETRIC",
        "value":"{{Convert.ToBase64String([0x1A, 32, .. Key])}}"},
        "status":"ENABLED","keyId":{{id}},"outputPrefixType":"{{prefix}}"}
        """;

    // With a nonce and a salt of zeros, so that the seeds are the same on every run.
    private static byte[] Build(byte[] prefix)
    {
        byte[] info = [.. "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM"u8, 0, .. new byte[24], .. Binding];
        byte[] derived = [.. HMACSHA512.HashData(Key, (byte[])[.. info, 1])];
        derived = [.. derived, .. HMACSHA512.HashData(Key, (byte[])[.. derived, .. info, 2])];
        byte[] sealedKey = [.. prefix, .. new byte[12], .. Gcm(Key, new byte[12], Key, Binding)];
        return
        [
            .. Binding, (byte)sealedKey.Length, .. sealedKey, .. new byte[86 - sealedKey.Length],
            .. new byte[24], .. derived[44..76], .. Gcm(derived[..32], derived[32..44], Plaintext, []),
        ];
    }

    private static byte[] Gcm(byte[] key, byte[] nonce, byte[] plaintext, byte[] associatedData)
    {
        using var gcm = new AesGcm(key, tagSizeInBytes: 16);
        byte[] output = new byte[plaintext.Length + 16];
        gcm.Encrypt(nonce, plaintext, output.AsSpan(..^16), output.AsSpan(^16..), associatedData);
        return output;
    }
}
