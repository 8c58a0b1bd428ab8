using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Names each encrypted column, and checks that no two get one label by accident.</summary>
internal sealed class Labels
{
    private readonly Dictionary<string, (string Name, bool IsPinned)> _owners = [];

    /// <summary>
    /// Joins names with dots. Escaping keeps table "a.b", column "c" apart from table "a", column "b.c".
    /// </summary>
    public static string Join(params IEnumerable<string?> names) =>
        string.Join('.', names.OfType<string>().Select(name => name.Replace(@"\", @"\\").Replace(".", @"\.")));

    /// <summary>
    /// The columns that store a property, as <c>table.column</c>. A view counts only if there is no table.
    /// </summary>
    public static string[] ColumnsOf(IReadOnlyProperty property) =>
        ColumnsOf(property, StoreObjectType.Table) is [_, ..] inTables
            ? inTables
            : ColumnsOf(property, StoreObjectType.View);

    public static bool HasTable(IReadOnlyProperty property) => property.GetMappedStoreObjects(StoreObjectType.Table).Any();

    /// <summary>The column's name for messages, and its label.</summary>
    public (string Name, string Label) Assign(IReadOnlyProperty property, EncryptionRequest request)
    {
        if (property.DeclaringType.IsMappedToJson())
        {
            throw property.Refusal("it is inside a JSON column. Give it a column of its own");
        }

        string[] names = ColumnsOf(property);
        string name = names is [string only] ? only : $"{property.DeclaringType.ShortName()}.{property.Name}";
        bool isPinned = request.Label is not null;
        if (!HasTable(property) || IsQueryResult(property.DeclaringType.ContainingEntityType))
        {
            // It only shows another column's values, so sharing that one's label is no accident.
            return (name, request.Label ?? throw property.Refusal(
                "it has no table of its own. Give it the label of the column that it shows"));
        }

        if (names.Length != 1 && !isPinned)
        {
            throw property.Refusal($"it is stored in {names.Length} tables, so it has no label of its own. Give it one");
        }

        string label = request.Label ?? name;
        if (_owners.TryGetValue(label, out var owner) && owner.Name != name && !(owner.IsPinned && isPinned))
        {
            throw property.Refusal($"{owner.Name} has the same label, \"{label}\". Give the newer column another");
        }

        _owners.TryAdd(label, (name, isPinned));
        return (name, label);
    }

    // A keyless type for FromSql or a function gets a table's name by convention, though there is no such table.
    private static bool IsQueryResult(IReadOnlyEntityType type) =>
        type.FindPrimaryKey() is null
        && ((IConventionEntityType)type.GetRootType()).GetTableNameConfigurationSource()
            is null or ConfigurationSource.Convention;

    private static string[] ColumnsOf(IReadOnlyProperty property, StoreObjectType kind) =>
    [
        .. property.GetMappedStoreObjects(kind)
            .Select(store => Join(store.Schema, store.Name, property.GetColumnName(store)))
            .Distinct(),
    ];
}
