namespace AesX.Files.Hazmat;

/// <summary>The block cipher mode of an <see cref="OpenSslFormat"/>.</summary>
public enum OpenSslMode
{
    /// <summary>Counter mode, which needs no padding.</summary>
    Ctr,

    /// <summary>Cipher block chaining.</summary>
    Cbc,

    /// <summary>Each block on its own, with no IV. Patterns in the data stay visible.</summary>
    Ecb,
}
