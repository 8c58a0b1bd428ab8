using System.Diagnostics.CodeAnalysis;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Values;
using AesX.Keysets;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>
/// Seals one column's values, and describes the column. It is part of the shared model, so it is handed the keys each time.
/// </summary>
/// <param name="request">What the application asked for.</param>
/// <param name="name">For messages, as <c>table.column</c>.</param>
/// <param name="forms">The form that is written, and then the former ones that are still read.</param>
/// <param name="rules">What a plain column would do to a value.</param>
/// <param name="binary">The database's mapping of the ciphertext.</param>
internal sealed class EncryptedColumn(
    EncryptionRequest request, string name, StoredForm[] forms, ValueRules rules, RelationalTypeMapping binary)
{
    public EncryptionRequest Request => request;

    public string Name => name;

    public IReadOnlyList<StoredForm> Forms => forms;

    public StoredForm Form { get; } = forms[0];

    public ValueCodec Codec => Form.Codec;

    public ValueRules Rules => rules;

    public RelationalTypeMapping Binary => binary;

    public bool IsSearchable => request.IsSearchable;

    public KeysetKind Kind { get; } = request.IsSearchable ? KeysetKind.Deterministic : KeysetKind.Randomized;

    /// <summary>Whether a value that is stored in one column opens in the other, and is found there.</summary>
    public bool IsInterchangeableWith([NotNullWhen(true)] EncryptedColumn? other) =>
        other is not null && Kind == other.Kind && forms.Select(Identity).SequenceEqual(other.Forms.Select(Identity));

    public Keyset KeysetIn(ColumnKeys keys) => keys.Find(Kind)
        ?? throw new InvalidOperationException(
            $"{Name} needs a {Kind} keyset, and the context has none. Give one to AddColumnEncryption or ColumnKeys.");

    /// <summary>The plaintext of a value as the entity holds it, exactly as it is.</summary>
    public byte[] Encode(object value) => EncodeConverted(Codec.Convert(value));

    public byte[] EncodeConverted(object value) => EncodeConverted(value, Codec.Format, canonical: IsSearchable);

    public byte[] EncodeConverted(object value, ValueFormat format, bool canonical)
    {
        try
        {
            return ValueEncoder.Encode(format, value, canonical);
        }
        catch (Exception error) when (error is ArgumentException or InvalidCastException or OverflowException)
        {
            // The cause is dropped, because it quotes part of the value.
            throw new InvalidOperationException(value is string && format == ValueFormat.String
                ? $"A string for {Name} is not valid Unicode: it has half of a surrogate pair."
                : $"A {value.GetType().Name} cannot be encoded for {Name}, whose format is {format}.");
        }
    }

    /// <summary>
    /// The plaintext of a converted value that is being saved. It is rounded or refused, as in a plain column.
    /// </summary>
    public byte[] EncodeForSaving(object value)
    {
        value = rules.Round(value);
        return rules.ObjectionToSize(value) is { } reason
            ? throw CannotSave(reason)
            : EncodeWithoutLoss(IsSearchable ? value : rules.Pad(value));
    }

    /// <summary>Refuses a converted value that would not come back the same.</summary>
    public byte[] EncodeWithoutLoss(object value) =>
        IsSearchable && rules.ObjectionToSearching(value) is { } reason ? throw CannotSave(reason) : EncodeConverted(value);

    /// <summary>Seals under the primary key. It takes any length, as a search may ask for more than a column holds.</summary>
    public byte[] Seal(Keyset keyset, ReadOnlySpan<byte> plaintext) => IsSearchable
        ? keyset.SealDeterministically(plaintext, Form.AssociatedData)
        : keyset.Seal(plaintext, Form.AssociatedData);

    /// <summary>MariaDB can be set to cut a value that is too long, with no error. So the length is checked here.</summary>
    public byte[] SealForSaving(Keyset keyset, ReadOnlySpan<byte> plaintext) =>
        Seal(keyset, plaintext) is var stored && binary.Size is > 0 and int size && stored.Length > size
            ? throw CannotSave($"it is {stored.Length} bytes long when encrypted, and the column holds {size}")
            : stored;

    /// <summary>
    /// Whether equal values can have different ciphertext, so that the database does not see that they are equal.
    /// </summary>
    public bool HasSeveralCiphertexts(Keyset keyset) => forms.Length > 1 || EnabledKeys.Of(keyset).Count > 1;

    /// <summary>
    /// Every ciphertext that a searchable value may have: one for each enabled key and form. The one that a save would
    /// write comes first.
    /// </summary>
    public IEnumerable<byte[]> AllCiphertextsOf(Keyset keyset, object value)
    {
        byte[] plaintext = Encode(value);
        foreach (StoredForm form in forms)
        {
            if ((form.Codec == Codec ? plaintext : EncodeAsBefore(form.Codec, value, plaintext)) is { } encoded)
            {
                foreach (EnabledKey key in EnabledKeys.Of(keyset))
                {
                    yield return keyset.SealDeterministicallyUnder(key.Id, encoded, form.AssociatedData);
                }
            }
        }
    }

    private static (string, ValueFormat) Identity(StoredForm form) => (form.Label, form.Codec.Format);

    /// <summary>Null if the former type cannot hold the value, so that no older row can have it.</summary>
    [SuppressMessage("Design", "CA1031", Justification = "The application's converter may throw anything.")]
    private byte[]? EncodeAsBefore(ValueCodec former, object value, byte[] plaintext)
    {
        try
        {
            object converted = former.Convert(value);
            return Encode(former.ConvertBack(converted)).AsSpan().SequenceEqual(plaintext)
                ? EncodeConverted(converted, former.Format, canonical: true)
                : null;
        }
        catch (Exception)
        {
            return null;
        }
    }

    private InvalidOperationException CannotSave(string reason) => new($"A value cannot be saved in {Name}: {reason}.");
}
