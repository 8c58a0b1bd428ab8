using AesX.Backends;
using AesX.Modes;

namespace AesX.Benchmarks.Leaks;

/// <summary>A back end's cases: fixed secrets against random ones. The fixed value is zero, the likeliest to meet a short cut.</summary>
internal static unsafe class CipherCases
{
    /// <summary>Long enough for the widest batch of any back end.</summary>
    private const int Bulk = 1024;

    /// <summary>A block and a part of one, which take other paths than a batch does.</summary>
    private const int Tail = 21;

    private static readonly Secret Key = new("key", ..Workspace.KeyAreaSize), Data = new("data", Workspace.KeyAreaSize..), KeyAndData = new("key and data", ..);

    public static IEnumerable<LeakCase> ForAes(ModeEngine engine) =>
    [
        .. ForAnyBlockSize(engine),
        CbcDecryption(engine),
        GcmSiv(engine.Gcm),
        Xts(engine, encrypts: true),
        Xts(engine, encrypts: false),
        .. engine.SupportedGcm().SelectMany(gcm => (LeakCase[])[GcmWithNewKey(gcm), Gcm(gcm, encrypts: true), Gcm(gcm, encrypts: false)]),
    ];

    public static IEnumerable<LeakCase> ForAnyBlockSize(ModeEngine engine) =>
    [
        KeyExpansion(engine),
        .. ((bool[])[true, false]).SelectMany(encrypts => (LeakCase[])
            [Ecb(engine, encrypts, engine.BlockSize, KeyAndData), Ecb(engine, encrypts, Bulk, Key), Ecb(engine, encrypts, Bulk, Data)]),
        Ctr(engine),
    ];

    private static LeakCase KeyExpansion(ModeEngine engine)
    {
        var space = new Workspace(engine, length: 0);
        return Case($"{Name(engine)}: key expansion", Key, space, load: null, space.ExpandKey);
    }

    private static LeakCase Ecb(ModeEngine engine, bool encrypts, int length, Secret secret)
    {
        var space = new Workspace(engine, length);
        return Case($"{Name(engine)}: ECB {Verb(encrypts)}, {length} B", secret, space, space.ExpandKey, encrypts
            ? () => engine.EncryptEcb(space.Keys, space.Source, space.Destination, length)
            : () => engine.DecryptEcb(space.Keys, space.Source, space.Destination, length));
    }

    private static LeakCase Ctr(ModeEngine engine)
    {
        var space = new Workspace(engine, Bulk + Tail);
        return Case($"{Name(engine)}: CTR, {space.Length} B", KeyAndData, space, space.ExpandKey, () =>
            engine.TransformCtr(space.Keys, space.Nonce, offset: 0, space.Source, space.Destination, space.Length));
    }

    private static LeakCase CbcDecryption(ModeEngine engine)
    {
        var space = new Workspace(engine, Bulk);
        return Case($"{Name(engine)}: CBC decrypt, {Bulk} B", KeyAndData, space, space.ExpandKey, () => engine.DecryptCbc(space.Keys, space.Nonce, space.Source, space.Destination, Bulk));
    }

    private static LeakCase GcmSiv(GcmEngine gcm)
    {
        var space = new Workspace(gcm.Cipher, Bulk + Tail);
        return Case($"AES {gcm.Name}: GCM-SIV encrypt, {space.Length} B", KeyAndData, space, space.ExpandKey, () => gcm.TransformSiv(space.Keys, Message(space, encrypts: true), space.Tag));
    }

    private static LeakCase Xts(ModeEngine engine, bool encrypts)
    {
        var space = new Workspace(engine, Bulk + Tail);
        return Case($"{Name(engine)}: XTS {Verb(encrypts)}, {space.Length} B", KeyAndData, space, space.ExpandXtsKeys, () =>
            engine.TransformXts(space.Keys, space.TweakKeys, new XtsJob(encrypts, firstTweak: 0, space.Length, space.Source, space.Destination, space.Length)));
    }

    private static LeakCase Gcm(GcmEngine gcm, bool encrypts)
    {
        var space = new Workspace(gcm.Cipher, Bulk + Tail, gcm.TableSize);
        return Case($"AES {gcm.Name}: GCM {Verb(encrypts)}, {space.Length} B", KeyAndData, space, () => SetGcmKey(gcm, space), () => RunGcm(gcm, space, encrypts));
    }

    // The only case that times the making of GHASH's table.
    private static LeakCase GcmWithNewKey(GcmEngine gcm)
    {
        var space = new Workspace(gcm.Cipher, Tail, gcm.TableSize);
        return Case($"AES {gcm.Name}: GCM set key and encrypt, {space.Length} B", KeyAndData, space, load: null, () =>
        {
            SetGcmKey(gcm, space);
            RunGcm(gcm, space, encrypts: true);
        });
    }

    private static void SetGcmKey(GcmEngine gcm, Workspace space)
    {
        space.ExpandKey();
        gcm.PrepareHash(space.Keys, space.HashTable);
    }

    private static void RunGcm(GcmEngine gcm, Workspace space, bool encrypts) => gcm.Transform(space.Keys, space.HashTable, Message(space, encrypts), space.Tag);

    private static AeadMessage Message(Workspace space, bool encrypts) =>
        new(encrypts, new(space.Nonce, GcmEngine.UsualNonceSize), default, new(space.Source, space.Length), new(space.Destination, space.Length));

    private static LeakCase Case(string subject, Secret secret, Workspace space, Action? load, Action run) =>
        new(subject, $"fixed or random {secret.Name}", space.Input, secret.Shape, run) { Load = load };

    private static string Name(ModeEngine engine) => $"{(engine.BlockSize == BlockSizes.Aes ? "AES" : "AES-512")} {engine.Name}";

    private static string Verb(bool encrypts) => encrypts ? "encrypt" : "decrypt";

    /// <summary>The part of the input that is random in the second class. All else is zero in both.</summary>
    private sealed record Secret(string Name, Range Place)
    {
        public void Shape(Span<byte> input, bool isSecondClass)
        {
            (int start, int length) = isSecondClass ? Place.GetOffsetAndLength(input.Length) : (0, 0);
            input[..start].Clear();
            input[(start + length)..].Clear();
        }
    }
}
