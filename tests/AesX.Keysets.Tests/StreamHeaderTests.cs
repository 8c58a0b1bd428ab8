namespace AesX.Keysets.Tests;

public class StreamHeaderTests
{
    private const int Size = KeysetStreams.HeaderSizeInBytes;

    private static readonly byte[] Plaintext = TestData.Random(40, seed: 1), Context = [.. "ledger"u8];

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    // Tink for Go sealed their keys, and pyca/cryptography wrote the rest, by docs/file-format.md. They stay for good.
    [Theory]
    [InlineData("xaes-ledger-20000.bin", "ledger", 20_000)]
    [InlineData("no-prefix-0.bin", "", 0)]
    public void TheStoredSamplesOpen(string name, string context, int length)
    {
        using Keyset keyset = Tink.Read("aead.json");
        var sample = new Sample($"keyset-stream/{name}", length, Context: context);

        Assert.Equal(sample.Plaintext, KeysetStreams.Decrypt(keyset, sample.Ciphertext, sample.ContextBytes));
        Assert.Equal(sample.Ciphertext.Length, KeysetStreams.GetCiphertextLength(length));
        Assert.Equal(length, KeysetStreams.GetPlaintextLength(sample.Ciphertext.Length));
    }

    [Fact]
    public void AnyChangeOrCutBeforeTheChunksIsRefused()
    {
        using Keyset keyset = Tink.Read("aead.json");
        byte[] stream = KeysetStreams.Encrypt(keyset, Plaintext, Context);
        for (int bit = 0; bit < 8 * (Size + 56); bit++)
        {
            byte[] changed = [.. stream];
            changed[bit / 8] ^= (byte)(1 << (bit % 8));

            Assert.DoesNotContain("chunk", Refusal(keyset, changed));
            Assert.DoesNotContain("chunk", Refusal(keyset, stream[..(bit / 8)]));
        }
    }

    [Fact]
    public void ARefusalNamesItsCause()
    {
        using Keyset first = Keyset.Create(KeysetKind.Randomized), added = first.AddKey(out uint id);
        using Keyset promoted = added.Promote(id), disabled = promoted.Disable(first.PrimaryKeyId);
        byte[] stream = KeysetStreams.Encrypt(first, Plaintext, Context), other = KeysetStreams.Encrypt(first, [], Context);

        Assert.Contains("the context differs", Refusal(first, KeysetStreams.Encrypt(first, Plaintext, "other"u8)));
        Assert.Contains($"key {id}, which this keyset lacks", Refusal(first, KeysetStreams.Encrypt(promoted, [], Context)));
        Assert.Contains($"key {first.PrimaryKeyId}, which is disabled", Refusal(disabled, stream));
        Assert.Contains("another's header", Refusal(first, [.. other[..Size], .. stream[Size..]]));
        Assert.Contains("not a keyset's stream", Refusal(first, first.Seal(new byte[200], Context)));
        Assert.Contains("version 2", Refusal(first, [.. stream[..8], 2, .. stream[9..]]));
    }

    [Fact]
    public void AStreamsKeyAndAnOrdinaryMessageNeverPassForEachOther()
    {
        using Keyset keyset = Keyset.Create(KeysetKind.Randomized);
        byte[] stream = KeysetStreams.Encrypt(keyset, Plaintext, Context), binding = [.. stream[..9], .. Context];
        byte[] sealedKey = stream[10..(10 + stream[9])], known = new byte[32], room = new byte[100];
        byte[] forged =
        [
            .. stream[..10], .. keyset.Seal(known, Context), .. stream[(10 + stream[9])..Size],
            .. Cobblestone.Encrypt(known, Plaintext, binding),
        ];

        Assert.Throws<AuthenticationTagMismatchException>(() => keyset.Open(sealedKey, Context));
        Assert.Contains("does not open under key", Refusal(keyset, forged));
        Assert.All<Action>(
            [
                () => keyset.Open(sealedKey, binding), () => keyset.OpenInto(sealedKey, room, binding),
                () => keyset.Seal(known, binding), () => keyset.SealInto(known, room, binding),
            ],
            call => Assert.Throws<ArgumentException>("associatedData", call));
    }

    [Fact]
    public void RewrappingMovesAStreamThroughEveryTypeOfKeyAndChangesOnlyItsHeader()
    {
        using Keyset sample = Tink.Read("aead.json"), all = sample.Enable(Tink.Disabled);
        byte[] original = KeysetStreams.Encrypt(all, Plaintext, Context), stream = [.. original];
        uint previous = all.PrimaryKeyId;
        foreach (KeyInfo key in all.Keys)
        {
            using Keyset promoted = all.Promote(key.Id), retired = promoted.Disable(previous);
            byte[] copy = [.. KeysetStreams.RewrapHeader(promoted, stream.AsSpan(..Size), Context)!, .. stream[Size..]];
            using var file = new WriteCounter(stream) { Position = 5 };

            Assert.True(KeysetStreams.Rewrap(promoted, file, Context));
            Assert.False(KeysetStreams.Rewrap(promoted, file, Context));
            Assert.Null(KeysetStreams.RewrapHeader(promoted, copy, Context));
            Assert.Equal((1, 0), (file.Writes, file.Position));
            Assert.Equal(original[Size..], stream[Size..]);
            Assert.All([stream, copy], moved => Assert.Equal(Plaintext, KeysetStreams.Decrypt(retired, moved, Context)));
            previous = key.Id;
        }
    }

    [Fact]
    public void AFileIsRewrappedInPlaceAndARefusalLeavesItAlone()
    {
        using Keyset first = Keyset.Create(KeyType.Gcm), added = first.AddKey(KeyType.XaesGcm, out uint id);
        using Keyset promoted = added.Promote(id), retired = promoted.Disable(first.PrimaryKeyId);
        using var file = new FileStream(
            Path.GetTempFileName(), FileMode.Open, FileAccess.ReadWrite, FileShare.None, 4096, FileOptions.DeleteOnClose);
        file.Write(KeysetStreams.Encrypt(first, Plaintext, Context));
        using var opened = new MemoryStream();

        Assert.Throws<AuthenticationTagMismatchException>(() => KeysetStreams.Rewrap(promoted, file, "other"u8));
        Assert.Throws<AuthenticationTagMismatchException>(() => KeysetStreams.Rewrap(retired, file, Context));
        Assert.Throws<ArgumentException>("file", () => KeysetStreams.Rewrap(promoted, new ScriptedStream(), Context));
        Assert.True(KeysetStreams.Rewrap(promoted, file, Context));
        KeysetStreams.Decrypt(retired, file, opened, Context, cancellationToken: Token);
        Assert.Equal(Plaintext, opened.ToArray());
    }

    [Fact]
    public void ADeterministicOrDisposedKeysetIsRefusedBeforeAnythingIsWritten()
    {
        using Keyset deterministic = Keyset.Create(KeysetKind.Deterministic);
        var disposed = Keyset.Create(KeysetKind.Randomized);
        byte[] stream = KeysetStreams.Encrypt(disposed, Plaintext);
        disposed.Dispose();
        var destination = new ScriptedStream();

        Assert.All([deterministic, disposed], keyset => Assert.All<Action>(
            [
                () => KeysetStreams.Encrypt(keyset, new MemoryStream(Plaintext), destination, cancellationToken: Token),
                () => KeysetStreams.OpenWriter(keyset, destination),
                () => KeysetStreams.Decrypt(keyset, stream),
                () => KeysetStreams.RewrapHeader(keyset, stream),
            ],
            call => Assert.ThrowsAny<InvalidOperationException>(call)));
        Assert.Equal((0, 2), (destination.Content.Length, destination.Disposals));
    }

    [Fact]
    public void AnOpenStreamOutlivesItsKeyset()
    {
        var keyset = Keyset.Create(KeysetKind.Randomized);
        using DecryptingStream opened = KeysetStreams.OpenDecrypting(
            keyset, new MemoryStream(KeysetStreams.Encrypt(keyset, Plaintext)), cancellationToken: Token);
        keyset.Dispose();
        opened.Position = 39;

        Assert.Equal(Plaintext[39], opened.ReadByte());
    }

    private static string Refusal(Keyset keyset, byte[] stream) =>
        Assert.Throws<AuthenticationTagMismatchException>(() => KeysetStreams.Decrypt(keyset, stream, Context)).Message;

    // Every write to a subclass of MemoryStream comes through this overload.
    private sealed class WriteCounter(byte[] content) : MemoryStream(content)
    {
        public int Writes { get; private set; }

        public override void Write(byte[] buffer, int offset, int count)
        {
            Writes++;
            base.Write(buffer, offset, count);
        }
    }
}
