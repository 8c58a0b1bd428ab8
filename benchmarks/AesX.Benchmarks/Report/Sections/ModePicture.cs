using System.Runtime.InteropServices;
using System.Security.Cryptography;
using AesX.Benchmarks.Cases;
using AesX.Hazmat;
using SkiaSharp;

namespace AesX.Benchmarks.Report.Sections;

/// <summary>One picture, plain and encrypted under ECB and CTR. It is made of blocks, so it needs no font.</summary>
internal sealed class ModePicture
{
    private const int Dot = 12, Width = 288, Height = 144, Gap = 18;

    private static readonly string[] Letters =
    [
        "..##...#####...####",
        ".#..#..#......#....",
        "#....#.#......#....",
        "#....#.####....###.",
        "######.#..........#",
        "#....#.#..........#",
        "#....#.#####..####.",
    ];

    private readonly byte[] _plain = new byte[Width * Height * sizeof(uint)];
    private readonly byte[] _underEcb;
    private readonly byte[] _underCtr;

    public ModePicture()
    {
        Span<uint> pixels = MemoryMarshal.Cast<byte, uint>(_plain.AsSpan());
        for (int pixel = 0; pixel < pixels.Length; pixel++)
        {
            int column = ((pixel % Width) + (Dot / 2)) / Dot, row = ((pixel / Width) + (Dot / 2)) / Dot;
            pixels[pixel] = Letters.ElementAtOrDefault(row - 3)?.ElementAtOrDefault(column - 3) == '#' ? 0xFF000000 : 0xFFE8E8E8;
        }

        using var aes = BlockCipher.CreateAes(Pinned.Random(16).Span);
        _underEcb = aes.EncryptEcb(_plain, PaddingMode.None);
        _underCtr = new byte[_plain.Length];
        aes.TransformCtr(new byte[16], _plain, _underCtr);
    }

    public int Blocks => _plain.Length / 16;

    public int DistinctUnderEcb => CountDistinct(_underEcb);

    public int DistinctUnderCtr => CountDistinct(_underCtr);

    public byte[] Draw()
    {
        using var sheet = new SKBitmap((3 * Width) + (2 * Gap), Height);
        using var canvas = new SKCanvas(sheet);
        canvas.Clear(SKColors.White);
        foreach ((int index, byte[] pixels) in ((byte[][])[_plain, _underEcb, _underCtr]).Index())
        {
            using SKImage image = SKImage.FromPixelCopy(new SKImageInfo(Width, Height, SKColorType.Rgb888x, SKAlphaType.Opaque), pixels);
            canvas.DrawImage(image, index * (Width + Gap), 0);
        }

        using SKData png = sheet.Encode(SKEncodedImageFormat.Png, quality: 100);
        return png.ToArray();
    }

    private static int CountDistinct(byte[] bytes) => MemoryMarshal.Cast<byte, UInt128>(bytes.AsSpan()).ToArray().Distinct().Count();
}
