using System.Buffers.Binary;

namespace AesX.Tests.Reference;

/// <summary>XTS encryption one block at a time, over .NET's AES.</summary>
internal static class ReferenceXts
{
    public static byte[] Encrypt(byte[] key, UInt128 tweak, byte[] plaintext)
    {
        using Aes data = Aes.Create(), tweaks = Aes.Create();
        (data.Key, tweaks.Key) = (key[..(key.Length / 2)], key[(key.Length / 2)..]);
        using ICryptoTransform encryptor = CreateEcb(data);
        UInt128 mask = BinaryPrimitives.ReadUInt128LittleEndian(tweaks.EncryptEcb(ToBytes(tweak), PaddingMode.None));
        byte[][] blocks = [.. plaintext.Chunk(16)];
        for (int index = 0; index < blocks.Length; index++, mask = (mask << 1) ^ ((mask >> 127) * 0x87))
        {
            int length = blocks[index].Length;
            byte[] input = ReferenceCipher.Xor(length == 16 ? blocks[index] : [.. blocks[index], .. blocks[index - 1][length..]], ToBytes(mask));
            encryptor.TransformBlock(input, 0, 16, input, 0);
            blocks[index] = ReferenceCipher.Xor(input, ToBytes(mask));
            if (length < 16)
            {
                (blocks[index - 1], blocks[index]) = (blocks[index], blocks[index - 1][..length]);
            }
        }

        return [.. blocks.SelectMany(block => block)];
    }

    public static byte[] ToBytes(UInt128 number)
    {
        byte[] bytes = new byte[16];
        BinaryPrimitives.WriteUInt128LittleEndian(bytes, number);
        return bytes;
    }

    private static ICryptoTransform CreateEcb(Aes aes)
    {
        aes.Mode = CipherMode.ECB;
        return aes.CreateEncryptor();
    }
}
