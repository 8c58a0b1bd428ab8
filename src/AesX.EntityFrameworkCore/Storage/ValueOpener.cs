using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.EntityFrameworkCore.Values;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>Opens a column's values, of either kind and in any form that the model names, or says why it cannot.</summary>
internal static class ValueOpener
{
    private const int StackLimit = 256;

    /// <summary>
    /// A query gives this in place of a copy that is null while its plain column is not. It is too short to be
    /// taken for an encrypted value.
    /// </summary>
    public static byte[] NeverCopied { get; } = [0xFF, 0x00, 0x01];

    /// <summary>Anything but bytes is left over from a plain column, and opens no more than an empty value does.</summary>
    public static byte[] AsBytes(object stored) => stored as byte[] ?? [];

    /// <summary>
    /// Opens what a reader returned. The result is good only for passing straight to <see cref="Decode"/>.
    /// </summary>
    public static PlaintextForEFCoreOnly OpenForDecoding(this EncryptedColumn column, ColumnKeys keys, object value)
    {
        byte[] stored = AsBytes(value);
        PlaintextForEFCoreOnly scratch = PlaintextForEFCoreOnly.Scratch;
        if (stored.Length <= PlaintextForEFCoreOnly.ScratchSize
            && column.KeysetIn(keys).TryOpenInto(stored, scratch.Buffer, out int length, out _, column.Form.AssociatedData))
        {
            scratch.Length = length;
            return scratch;
        }

        OpenedValue opened = column.TryOpen(keys, stored) ?? throw column.Failure(keys, stored);
        return new(column, column.IsCurrent(opened)
            ? opened.Plaintext
            : column.EncodeConverted(column.ConvertedValueOf(opened), column.Codec.Format, canonical: false));
    }

    public static T Decode<T>(this EncryptedColumn column, ValueDecoder.Decoder<T> decoder, PlaintextForEFCoreOnly plaintext)
    {
        try
        {
            return decoder(plaintext.Bytes);
        }
        catch (Exception error) when (error is ArgumentException or FormatException or OverflowException)
        {
            throw WrongType(column);
        }
        finally
        {
            if (plaintext.Column is null)
            {
                plaintext.Bytes.Clear();
            }
        }
    }

    /// <summary>Null if nothing opens the value.</summary>
    public static OpenedValue? TryOpen(this EncryptedColumn column, ColumnKeys keys, byte[] stored) =>
        column.TryOpen(column.KeysetIn(keys), stored)
        ?? (OtherKeyset(column, keys) is { } other ? column.TryOpen(other, stored) : null);

    [SkipLocalsInit]
    public static OpenedValue? TryOpen(this EncryptedColumn column, Keyset keyset, byte[] stored)
    {
        Span<byte> room = stored.Length <= StackLimit ? stackalloc byte[StackLimit] : new byte[stored.Length];
        foreach (StoredForm form in column.Forms)
        {
            if (keyset.TryOpenInto(stored, room, out int length, out uint keyId, form.AssociatedData))
            {
                return new OpenedValue(room[..length].ToArray(), keyset.Kind, keyId, form);
            }
        }

        return null;
    }

    /// <summary>Whether the value has the kind, label and format that the column writes.</summary>
    public static bool IsCurrent(this EncryptedColumn column, OpenedValue opened) =>
        opened.Kind == column.Kind && opened.Form == column.Form;

    /// <summary>The value as the column's present conversion would give it.</summary>
    [SuppressMessage("Design", "CA1031", Justification = "The application's converter may throw anything.")]
    public static object ConvertedValueOf(this EncryptedColumn column, OpenedValue opened)
    {
        try
        {
            ValueCodec codec = opened.Form.Codec;
            object value = codec.Decode(opened.Plaintext);
            value = opened.Kind == KeysetKind.Deterministic ? column.Rules.Restore(value) : value;
            return codec == column.Codec ? value : column.Codec.Convert(codec.ConvertBack(value));
        }
        catch (Exception)
        {
            throw WrongType(column);
        }
    }

    public static EncryptedColumnException Failure(this EncryptedColumn column, ColumnKeys keys, byte[] stored) =>
        column.Failure(keys, stored, $"A value of {column.Name} does not open");

    /// <summary>Says why a value does not open under the column's own keyset.</summary>
    public static EncryptedColumnException Failure(this EncryptedColumn column, ColumnKeys keys, byte[] stored, string what)
    {
        uint? keyId = Keyset.TryGetKeyId(stored, out uint named) ? named : null;
        Keyset? other = OtherKeyset(column, keys);
        KeyInfo[] known = [.. column.KeysetIn(keys).Keys, .. other?.Keys ?? []];
        KeyInfo? key = known.FirstOrDefault(key => key.Id == keyId);
        string reason = key?.Status switch
        {
            _ when stored.AsSpan().SequenceEqual(NeverCopied) =>
                "a row has a value in the plain column that was never copied. Call CopyPlainValuesAsync, or set the plain "
                + "column to null where the value was cleared on purpose",
            _ when stored is [] =>
                "it is empty or not binary, so it names no key and was never encrypted. If a migration's default made "
                + "it, add the column as nullable, fill it, and then require it",
            _ when other is not null && column.TryOpen(other, stored) is not null =>
                "it was stored before the column became searchable. Call ReencryptAsync, which converts such values",
            null when known.LastOrDefault(key => !key.HasPrefix && key.Status != KeyStatus.Enabled) is { } retired =>
                $"it names no key of the keyset. It may be under key {retired.Id}, which has no prefix and is not enabled. "
                + "Otherwise it is damaged, was never encrypted, or needs a newer keyset",
            _ when keyId is null => "it names no key, so it is damaged or was never encrypted",
            null => $"key {keyId} is not in the {column.Kind} keyset. Load a newer keyset, or check that this is the right one"
                + (other is null ? ". If searchable has changed, ColumnKeys needs the keysets of both kinds" : ""),
            KeyStatus.Enabled =>
                $"key {keyId} rejects it. It is damaged, or was not stored as {string.Join(" or as ", column.Forms)}. "
                + "If a name or the type has changed, pass the old label or type to IsEncrypted, as formerLabel or formerType",
            KeyStatus.Disabled => $"key {keyId} is disabled. Enable it, and re-encrypt",
            _ => $"key {keyId} has been destroyed",
        };
        Exception? cause = key?.Status == KeyStatus.Enabled ? new AuthenticationTagMismatchException() : null;
        return new EncryptedColumnException($"{what}: {reason}.", column.Name, keyId, cause);
    }

    private static Keyset? OtherKeyset(EncryptedColumn column, ColumnKeys keys) =>
        column.IsSearchable ? keys.Randomized : keys.Deterministic;

    // The cause is dropped, because it may quote the value.
    private static EncryptedColumnException WrongType(EncryptedColumn column) =>
        new($"A value of {column.Name} is authentic, but is not a {column.Codec.ConvertedType.Name}.", column.Name, null);
}
