using System.Buffers.Binary;
using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Modes;

namespace AesX.Benchmarks.Contenders;

/// <summary>Encrypts sectors from number 0, each as long as the data or as XTS allows.</summary>
internal sealed class AesXXtsContender(ModeEngine engine, byte[] key) : IContender
{
    public const int LongestSector = 16 << 20;

    private readonly XtsCipher _cipher = new(engine, key);

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) => _cipher.EncryptSectors(0, Math.Min(source.Count, LongestSector), source, destination);

    public void Dispose() => _cipher.Dispose();
}

internal sealed class OpenSslXtsContender : IContender
{
    private readonly nint _context = OpenSsl.NewContext();
    private readonly byte[] _tweak = new byte[16];

    public OpenSslXtsContender(byte[] key) => OpenSsl.Check(OpenSsl.Initialize(_context, OpenSsl.GetCipher($"aes-{4 * key.Length}-xts"), 0, key, _tweak, 1));

    // It keeps a tweak until it is given another, which spares it a reset when there is one sector.
    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        int size = Math.Min(source.Count, AesXXtsContender.LongestSector);
        for (int start = 0; start < source.Count; start += size)
        {
            if (size < source.Count)
            {
                _tweak[0] = (byte)(start / size);
                OpenSsl.Check(OpenSsl.Initialize(_context, 0, 0, default, _tweak, 1));
            }

            OpenSsl.Check(OpenSsl.Update(_context, destination.AsSpan(start), out _, source.AsSpan(start), size));
        }
    }

    public void Dispose() => OpenSsl.FreeContext(_context);
}

/// <summary>XTS on whole blocks over .NET's ECB, because no peer that is always there has it.</summary>
internal sealed class XtsOverEcbOracle(byte[] key) : IContender
{
    private readonly Aes _aes = Aes.Create();

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        byte[] masks = new byte[source.Count];
        _aes.Key = key[(key.Length / 2)..];
        UInt128 tweak = 0;
        for (int start = 0; start < masks.Length; start += 16, tweak = (tweak << 1) ^ ((tweak >> 127) * 0x87))
        {
            if (start % AesXXtsContender.LongestSector == 0)
            {
                tweak = BinaryPrimitives.ReadUInt128LittleEndian(_aes.EncryptEcb([(byte)(start / AesXXtsContender.LongestSector), .. new byte[15]], PaddingMode.None));
            }

            BinaryPrimitives.WriteUInt128LittleEndian(masks.AsSpan(start), tweak);
        }

        _aes.Key = key[..(key.Length / 2)];
        source.CopyTo(destination);
        Mask(destination, masks);
        _aes.EncryptEcb(destination, destination, PaddingMode.None);
        Mask(destination, masks);
    }

    public void Dispose() => _aes.Dispose();

    private static void Mask(Span<byte> data, byte[] masks)
    {
        for (int index = 0; index < masks.Length; index++)
        {
            data[index] ^= masks[index];
        }
    }
}
