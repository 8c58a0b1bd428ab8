using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Values;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>
/// Refuses a change to the model after which a column's stored values would not open, and gives the line that fixes it.
/// </summary>
internal static class StrandedValues
{
    public static void Refuse(IEnumerable<ColumnPair> pairs)
    {
        string[] faults = [.. pairs.Select(FaultIn).OfType<string>()];
        if (faults.Length > 0)
        {
            throw new InvalidOperationException(
                string.Join("\n\n", faults.Prepend("This change would strand stored values.")));
        }
    }

    /// <summary>Whether a column of the application's model opens what another column holds.</summary>
    public static bool IsReadBy(IColumn stored, IColumn reader) => reader.Encryption() is { } column
        && (RecordedColumn.On(stored) is { } recorded
            ? column.Forms.Any(form => (form.Label, form.Codec.Format.ToString()) == (recorded.Label, recorded.Format))
            : !RecordedColumn.AreRecordedIn(stored.Table.Model.Model) && stored.ProviderClrType == typeof(byte[])
                && column.Forms.Any(form => form.Label == Labels.Join(stored.Table.Schema, stored.Table.Name, stored.Name)));

    private static string? FaultIn(ColumnPair pair)
    {
        (IColumn before, IColumn after) = (pair.Before, pair.After);
        string oldName = Labels.Join(before.Table.Schema, before.Table.Name, before.Name);
        RecordedColumn? recorded = RecordedColumn.On(before);
        IProperty? property = after.PropertyMappings is [var mapping, ..] ? mapping.Property : null;
        if (after.Encryption() is not { } column)
        {
            return recorded is null
                ? null
                : $"{oldName} holds ciphertext, but would be read as plain. Keep {property?.FullName()} encrypted, add a plain "
                    + "property with a column of its own, and copy the values to that in your code.";
        }

        if (recorded is null
            && (RecordedColumn.AreRecordedIn(before.Table.Model.Model) || before.ProviderClrType != typeof(byte[])))
        {
            return $"{oldName} holds plain values. Leave its property plain, and add an encrypted copy:\n"
                + $"    .Property<{TypeName(property!.ClrType)}?>(\"{after.Name}Sealed\").IsEncrypted("
                + $"{(column.IsSearchable ? "searchable: true, " : "")}copyOf: \"{before.PropertyMappings[0].Property.Name}\");"
                + "\nIf the values need not be kept, remove the property in one migration, and add it in the next.";
        }

        // A snapshot from 0.2.0 does not tell a label that was pinned, or the format. Only a new name shows a change.
        recorded ??= new(
            column.Request.Label ?? oldName, column.Codec.Format.ToString(), column.Kind.ToString(), CopyOf: null);
        bool knowsLabel = column.Forms.Any(form => form.Label == recorded.Label);
        bool knowsFormat = column.Forms.Any(form => form.Codec.Format.ToString() == recorded.Format);
        if (knowsLabel && knowsFormat)
        {
            return null;
        }

        // The old label is simply kept, unless the model asks for another one.
        EncryptionRequest fixedRequest = column.Request;
        fixedRequest = knowsLabel ? fixedRequest
            : fixedRequest.Label is null ? fixedRequest with { Label = recorded.Label }
            : fixedRequest with { FormerLabel = recorded.Label };
        fixedRequest = knowsFormat
            ? fixedRequest
            : fixedRequest with { FormerType = ValueEncoder.TypeOf(Enum.Parse<ValueFormat>(recorded.Format)) };
        return $"{oldName} holds values that are stored as {recorded.Format} under the label \"{recorded.Label}\", but "
            + $"{property!.FullName()} would read them as {column.Form}. Give that property:\n    {CallFor(fixedRequest)}"
            + (pair.IsGuessed
                ? "\nIf it is a new property, remove the old one in one migration, and add the new one in the next."
                : "");
    }

    private static string CallFor(EncryptionRequest request)
    {
        string?[] arguments =
        [
            request.IsSearchable ? "searchable: true" : null,
            Argument("label", request.Label),
            Argument("copyOf", request.CopyOf),
            Argument("formerLabel", request.FormerLabel),
            request.FormerType is { } type ? $"formerType: typeof({TypeName(type)})" : null,
        ];
        return $".IsEncrypted({string.Join(", ", arguments.OfType<string>())});";

        static string? Argument(string name, string? text) =>
            text is null ? null : $"{name}: \"{text.Replace(@"\", @"\\").Replace("\"", "\\\"")}\"";
    }

    private static string TypeName(Type type) => type.WithoutNullable().ShortDisplayName();
}
