using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>C2SP's XAES-256-GCM: the first half of the nonce derives a key, and the second is GCM's nonce under it.</summary>
internal static unsafe class XaesGcm
{
    public const int KeySize = 32;
    public const int NonceSize = 24;
    public const int SubkeySize = Block;

    private const int Block = BlockSizes.Aes;
    private const int HalfNonce = NonceSize / 2;

    [MethodImpl(Jit.Root)]
    public static void Transform(GcmEngine engine, in KeySchedule keys, byte* subkey, in AeadMessage message, byte* tag)
    {
        int size = KeySize + engine.Cipher.GetKeyMemorySize(KeySize, engine.TableSize);
        byte* messageKey = stackalloc byte[size];
        for (int half = 0; half < 2; half++)
        {
            byte* block = messageKey + (half * Block);
            (block[0], block[1], block[2], block[3]) = (0, (byte)(half + 1), (byte)'X', 0);
            message.Nonce[..HalfNonce].CopyTo(new Span<byte>(block + 4, HalfNonce));
            Bytes.Xor(block, subkey, block, Block);
        }

        engine.Cipher.EncryptEcb(keys, messageKey, messageKey, KeySize);
        KeySchedule messageKeys = engine.Cipher.ExpandKey(new ReadOnlySpan<byte>(messageKey, KeySize), messageKey + KeySize, out byte* table);
        engine.PrepareHash(messageKeys, table);
        engine.Transform(messageKeys, table, new AeadMessage(message.Encrypts, message.Nonce[HalfNonce..], message.AssociatedData, message.Source, message.Destination), tag);
        Bytes.Clear(messageKey, size);
    }
}
