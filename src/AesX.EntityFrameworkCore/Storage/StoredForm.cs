using AesX.EntityFrameworkCore.Values;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>A label and a format, to which a stored value is bound. A column has one, and more while they change.</summary>
internal sealed class StoredForm(string label, ValueCodec codec)
{
    private const byte FormatVersion = 1;

    public string Label => label;

    public ValueCodec Codec => codec;

    public byte[] AssociatedData { get; } = [FormatVersion, (byte)codec.Format, .. ValueEncoder.StrictUtf8.GetBytes(label)];

    public override string ToString() => $"{codec.Format} under the label \"{label}\"";
}

/// <summary>A stored value that has opened, and what opened it.</summary>
internal sealed record OpenedValue(byte[] Plaintext, KeysetKind Kind, uint KeyId, StoredForm Form);
