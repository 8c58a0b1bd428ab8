using AesX.Backends;
using AesX.Modes;
using AesX.Vaes;

namespace AesX.Benchmarks.Leaks;

/// <summary>Every case that this processor can run.</summary>
internal static class LeakCases
{
    public static IReadOnlyList<LeakCase> Create() =>
    [
        .. TagCases.Create(),
        .. PaddingCases.Create(),
        .. AesEngines().SelectMany(CipherCases.ForAes),
        .. Engines.Supported(BlockSizes.Aes512).SelectMany(CipherCases.ForAnyBlockSize),
    ];

    /// <summary>An engine listed here gets every mode's cases, and GCM's with each GHASH.</summary>
    private static IEnumerable<ModeEngine> AesEngines() => VaesEngines.Supported.Concat(Engines.Supported(BlockSizes.Aes));
}
