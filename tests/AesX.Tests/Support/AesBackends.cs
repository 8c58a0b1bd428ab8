using AesX.Dispatch;

namespace AesX.Tests.Support;

/// <summary>The back ends of the 16-byte block, by name.</summary>
internal static class AesBackends
{
    public static TheoryData<string> All => [.. Engines.All(16).Select(engine => engine.Name)];

    public static ModeEngine Named(string name) => Engines.All(16).Single(engine => engine.Name == name);
}
