namespace AesX.Backends;

/// <summary>GHASH is POLYVAL on blocks whose bytes are reversed, so one multiplier serves both.</summary>
internal interface IByteOrder
{
    static abstract bool IsReversed { get; }
}

internal readonly struct GhashOrder : IByteOrder
{
    public static bool IsReversed => true;
}

internal readonly struct PolyvalOrder : IByteOrder
{
    public static bool IsReversed => false;
}
