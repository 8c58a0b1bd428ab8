using AesX.Modes;
using AesX.Vaes;

namespace AesX.Tests.Support;

/// <summary>The back ends of the 16-byte block, by name.</summary>
internal static class AesBackends
{
    public static TheoryData<string> All => [.. Supported(16).Select(engine => engine.Name)];

    /// <summary>Fastest first, with those that a program must opt in to.</summary>
    public static IEnumerable<ModeEngine> Supported(int blockSize) => (blockSize == 16 ? VaesEngines.Supported : []).Concat(Engines.Supported(blockSize));

    public static ModeEngine Named(string name) => Supported(16).Single(engine => engine.Name == name);
}
