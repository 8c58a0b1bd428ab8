namespace AesX.Benchmarks.Peers;

/// <summary>Who races. A new peer is a file in this folder and a line here.</summary>
internal static class Libraries
{
    public static Peer Ours { get; } = new AesXPeer();

    public static Peer DotNet { get; } = new DotNetPeer();

    public static Peer BouncyCastle { get; } = new BouncyCastlePeer();

    /// <summary>Those that are called through function pointers, of which one is always the fastest peer.</summary>
    public static IReadOnlyList<Peer> InC { get; } =
    [
        new SodiumPeer(),
        new OpenSslPeer(),
        new GcryptPeer(),
        new IpsecMbPeer(),
    ];

    public static IReadOnlyList<Peer> Others { get; } = [DotNet, BouncyCastle, .. InC];

    public static IReadOnlyList<Peer> All { get; } = [Ours, .. Others];
}
