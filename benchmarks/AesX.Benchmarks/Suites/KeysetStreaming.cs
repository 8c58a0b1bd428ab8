using AesX.Keysets;

namespace AesX.Benchmarks.Suites;

/// <summary>A keyset's stream of 1 MiB, which comes first in each race, beside bare Cobblestone.</summary>
public class KeysetStreaming : CaseSet
{
    private const int Bytes = 1 << 20;

    // Where a megabyte lies in memory changes its speed by more than a header costs. So the entrants share these arrays.
    private static readonly Lazy<(byte[] Plaintext, byte[] Output)> Shared =
        new(() => (Pinned.Random(Bytes).Span.ToArray(), new byte[KeysetStreams.GetCiphertextLength(Bytes)]));

    public override IEnumerable<StudyCase> ListCases() =>
        from work in (string[])["Stream encryption", "Stream decryption"]
        from hasKeyset in (bool[])[true, false]
        let id = Id(work, hasKeyset ? "a keyset" : "Cobblestone", Bytes)
        select new StudyCase(id, () => Start(hasKeyset, decrypts: work == "Stream decryption")) { Race = $"{work}, {Bytes} B" };

    private static Workload Start(bool hasKeyset, bool decrypts)
    {
        var keyset = Keyset.Create(KeysetKind.Randomized);
        byte[] key = Pinned.Random(32).Span.ToArray();
        (byte[] plaintext, byte[] output) = Shared.Value;
        Action<Stream, Stream> encrypt = hasKeyset
            ? (from, to) => KeysetStreams.Encrypt(keyset, from, to)
            : (from, to) => Cobblestone.Encrypt(key, from, to);
        Action<Stream, Stream> decrypt = hasKeyset
            ? (from, to) => KeysetStreams.Decrypt(keyset, from, to)
            : (from, to) => Cobblestone.Decrypt(key, from, to);

        MemoryStream source = new(plaintext), ciphertext = new(), opened = new();
        Run(encrypt, source, ciphertext);
        Run(decrypt, ciphertext, opened);
        var destination = new MemoryStream(output);
        Action run = decrypts ? () => Run(decrypt, ciphertext, destination) : () => Run(encrypt, source, destination);
        return opened.ToArray().SequenceEqual(plaintext)
            ? new(run, "AesX.Keysets", keyset.Dispose)
            : throw new InvalidOperationException("The stream is wrong.");
    }

    private static void Run(Action<Stream, Stream> transform, MemoryStream source, MemoryStream destination)
    {
        source.Position = destination.Position = 0;
        transform(source, destination);
    }
}
