using System.Runtime.InteropServices;
using System.Security.Cryptography;
using Google.Protobuf;

namespace AesX.Keysets.Storage;

// The parser copies each key to the managed heap. So a parsed keyset lives for one call, which then clears it.
internal sealed partial class PlainKeyset : IDisposable
{
    public static void Clear(ByteString? secret) =>
        CryptographicOperations.ZeroMemory(MemoryMarshal.AsMemory(secret?.Memory ?? default).Span);

    public KeysetSummary Summarize() => new()
    {
        PrimaryKeyId = PrimaryKeyId,
        KeyInfo =
        {
            Key.Select(key => new KeySummary
            {
                TypeUrl = key.KeyData?.TypeUrl ?? "",
                Status = key.Status,
                KeyId = key.KeyId,
                OutputPrefixType = key.OutputPrefixType,
            }),
        },
    };

    public void Dispose()
    {
        foreach (StoredKey key in Key)
        {
            Clear(key.KeyData?.Value);
        }
    }
}
