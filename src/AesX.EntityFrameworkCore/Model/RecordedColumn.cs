using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>What a model snapshot keeps of an encrypted column, as annotations that are plain strings.</summary>
internal sealed record RecordedColumn(string Label, string Format, string Kind, string? CopyOf)
{
    /// <summary>On a model that records its encrypted columns. A snapshot made by 0.2.0 shows them only as binary.</summary>
    public const string ModelAnnotation = "AesX:RecordsEncryptedColumns";

    private const string LabelName = "AesX:Label", FormatName = "AesX:Format", KindName = "AesX:Kind";
    private const string CopyOfName = "AesX:CopyOf";

    public static bool AreRecordedIn(IReadOnlyModel model) => model.FindAnnotation(ModelAnnotation) is not null;

    public static RecordedColumn? On(IReadOnlyProperty property) =>
        (property[LabelName], property[FormatName], property[KindName]) is (string label, string format, string kind)
            ? new(label, format, kind, property[CopyOfName] as string)
            : null;

    public static RecordedColumn? On(IColumn? column) =>
        column?.PropertyMappings is [{ Property: var property }, ..] ? On(property) : null;

    public static void Write(IMutableProperty property, EncryptedColumn column)
    {
        property[LabelName] = column.Form.Label;
        property[FormatName] = column.Codec.Format.ToString();
        property[KindName] = column.Kind.ToString();
        property[CopyOfName] = column.Request.CopyOf;
    }
}
