using CsCheck;

namespace AesX.Tests.Streams;

public class CtrStreamPropertyTests
{
    private static readonly Gen<int> PieceLength = Gen.OneOf(Gen.Int[0, 3], Gen.Int[0, 130], Gen.Int[0, 5000]);
    private static readonly Gen<(int Length, bool IsAsync)[]> Splits = Gen.Select(PieceLength, Gen.Bool).Array[0, 12];

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Theory]
    [MemberData(nameof(Variant.All), MemberType = typeof(Variant))]
    public async Task AnySplitOfWritesOrReadsGivesTheOneShotBytes(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        await Seeded.CheckAsync(Gen.Select(Splits, Gen.Int[40, 6000]), async sample =>
        {
            ((int Length, bool IsAsync)[] pieces, int longestRead) = sample;
            byte[] plaintext = TestData.Random(pieces.Sum(piece => piece.Length), seed: longestRead), readBack = new byte[plaintext.Length];
            byte[] ciphertext = cipher.Apply(Transformation.Ctr, variant.Iv, plaintext);
            var sink = new ScriptedStream();
            await using var writer = new CtrStream(sink, cipher, variant.Iv);
            await using var reader = new CtrStream(new ScriptedStream(ciphertext) { LongestRead = longestRead }, cipher, variant.Iv);
            int done = 0;
            foreach ((int length, bool isAsync) in pieces)
            {
                await WriteAsync(writer, plaintext.AsMemory(done, length), isAsync);
                await ReadAsync(reader, readBack.AsMemory(done, length), isAsync);
                done += length;
            }

            TestData.AssertSame(ciphertext, sink.Content.ToArray());
            TestData.AssertSame(plaintext, readBack);
            Assert.Equal(-1, reader.ReadByte());
        });
    }

    [Theory]
    [MemberData(nameof(Variant.OneKeySize), MemberType = typeof(Variant))]
    public async Task AnyMixOfSeeksReadsAndWritesActsLikeAPlainStream(string name)
    {
        const int Length = 12000, Header = 7;
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        var step = Gen.Select(Gen.Int[0, Length - 5000], Gen.Enum<SeekOrigin>(), PieceLength, Gen.Bool, Gen.Bool);
        await Seeded.CheckAsync(step.Array[1, 10], async steps =>
        {
            byte[] model = TestData.Random(Length, seed: 1);
            var inner = new MemoryStream([.. new byte[Header], .. cipher.Apply(Transformation.Ctr, variant.Iv, model)]) { Position = Header };
            await using var stream = new CtrStream(inner, cipher, variant.Iv);
            foreach ((int position, SeekOrigin origin, int length, bool writes, bool isAsync) in steps)
            {
                long start = origin switch { SeekOrigin.Begin => 0, SeekOrigin.Current => stream.Position, _ => Length };
                Assert.Equal(position, stream.Seek(position - start, origin));
                byte[] data = TestData.Random(length, seed: position);
                if (writes)
                {
                    data.CopyTo(model, position);
                }

                await (writes ? WriteAsync(stream, data, isAsync) : ReadAsync(stream, data, isAsync));
                TestData.AssertSame(model.AsSpan(position, length), data);
                Assert.Equal(position + length, stream.Position);
            }

            TestData.AssertSame([.. new byte[Header], .. cipher.Apply(Transformation.Ctr, variant.Iv, model)], inner.ToArray());
        });
    }

    private static ValueTask WriteAsync(Stream stream, ReadOnlyMemory<byte> data, bool isAsync)
    {
        if (isAsync)
        {
            return stream.WriteAsync(data, Token);
        }

        stream.Write(data.Span);
        return default;
    }

    private static ValueTask ReadAsync(Stream stream, Memory<byte> data, bool isAsync)
    {
        if (isAsync)
        {
            return stream.ReadExactlyAsync(data, Token);
        }

        stream.ReadExactly(data.Span);
        return default;
    }
}
