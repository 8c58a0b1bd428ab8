using AesX.Hosting;
using AesX.Keysets;

namespace AesX.Benchmarks.Suites;

/// <summary>What a host's reloading keyset adds to the bare keyset, which comes first in each race.</summary>
public class ReloadingSealing : CaseSet
{
    private const int Bytes = 64;

    public override IEnumerable<StudyCase> ListCases() =>
        from kind in Enum.GetValues<KeysetKind>()
        from reloads in (bool[])[false, true]
        let id = Id($"{kind} sealing", reloads ? "a reloading keyset" : "the bare keyset", Bytes)
        select new StudyCase(id, () => Start(kind, reloads)) { Race = $"{kind}, {Bytes} B" };

    private static Workload Start(KeysetKind kind, bool reloads)
    {
        var keyset = Keyset.Create(kind);
        var reloading = new ReloadingKeyset(keyset);
        byte[] plaintext = Pinned.Random(Bytes).Span.ToArray(), message = new byte[keyset.GetSealedLength(Bytes)];
        Action run = (kind, reloads) switch
        {
            (KeysetKind.Deterministic, true) => () => reloading.SealDeterministicallyInto(plaintext, message),
            (KeysetKind.Deterministic, false) => () => keyset.SealDeterministicallyInto(plaintext, message),
            (_, true) => () => reloading.SealInto(plaintext, message),
            (_, false) => () => keyset.SealInto(plaintext, message),
        };
        run();
        return keyset.Open(message).SequenceEqual(plaintext)
            ? new(run, "AesX.Keysets", keyset.Dispose)
            : throw new InvalidOperationException("The message is wrong.");
    }
}
