namespace AesX.Fuzz;

/// <summary>What must hold for one parser on any bytes. The fuzzer and the property tests both run it.</summary>
internal abstract class Target
{
    private static readonly Dictionary<string, Func<Target>> Factories = new()
    {
        ["aesx-v1"] = () => new Version1Target(),
        ["aesx-v2"] = () => new Version2Target(),
        ["armor"] = () => new ArmorTarget(),
        ["archive"] = () => new ArchiveTarget(),
        ["key-pair-file"] = () => new KeyPairFileTarget(),
        ["key-file"] = () => new KeyFileTarget(),
        ["passphrase-file"] = () => new PassphraseFileTarget(),
        ["keyset"] = () => new KeysetTarget(),
        ["keyset-stream"] = () => new KeysetStreamTarget(),
        ["base64"] = () => new Base64Target(),
        ["raw"] = () => new RawTarget(),
    };

    public static IEnumerable<string> Names => Factories.Keys;

    /// <summary>Inputs that the parser accepts. They are the same on every run.</summary>
    public abstract IEnumerable<byte[]> Seeds { get; }

    /// <summary>Pieces worth inserting, with one character for each byte.</summary>
    public abstract IEnumerable<string> Words { get; }

    public static Target Create(string name) => Factories[name]();

    /// <summary>Throws if a property is broken. Otherwise it tells whether the parser accepted the input.</summary>
    public abstract bool Check(byte[] input);

    protected static void Require(bool holds, string property) => BrokenPropertyException.ThrowUnless(holds, property);
}
