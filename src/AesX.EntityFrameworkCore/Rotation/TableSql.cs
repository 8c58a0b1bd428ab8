using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>
/// The statements that read and rewrite one table's ciphertext. Names are delimited, and values are parameters.
/// </summary>
internal sealed class TableSql(EncryptedTable table, ISqlGenerationHelper names, Dialect dialect)
{
    private readonly string _name = names.DelimitIdentifier(table.Table.Name, table.Table.Schema);

    public static string KeyParameter(int index) => $"k{index}";

    public static string OldParameter(int index) => $"o{index}";

    public static string SourceParameter(int index) => $"s{index}";

    public static string NewParameter(int index) => $"n{index}";

    /// <summary>
    /// Selects the key, and then each encrypted column. A copy is followed by its source, to read and then to compare.
    /// </summary>
    public string SelectAll()
    {
        IEnumerable<string> values =
            table.Columns.Select(each =>
                each.Source is { } source ? $"{List([each.Column, source])}, {Exact(source)}" : Quote(each.Column));
        return $"SELECT {string.Join(", ", table.Key.Select(Quote).Concat(values))} FROM {_name}";
    }

    /// <summary>
    /// Pages by key, so that a page costs the same anywhere in the table and other writers shift nothing.
    /// </summary>
    public string SelectPage(int size, bool isFirst)
    {
        string filter = isFirst ? "" : $" WHERE {AfterKey()}";
        return $"{SelectAll()}{filter} ORDER BY {List(table.Key)} {dialect.Limit(size)}";
    }

    /// <summary>The parameters are numbered as those of a key are, on through all the sets of values.</summary>
    public string SelectMatching(IReadOnlyList<IColumn> columns, int sets) => $"{SelectAll()} WHERE " + string.Join(
        " OR ",
        Enumerable.Range(0, sets).Select(set =>
            string.Join(
                " AND ", columns.Select((column, index) => $"{Quote(column)} = {Key((set * columns.Count) + index)}"))));

    /// <summary>Changes a row only if the columns still hold what was read, so that it undoes nobody's write.</summary>
    public string CompareAndSwap(RowChange change)
    {
        List<string> setters = [], tests = [.. table.Key.Select((key, index) => $"{Quote(key)} = {Key(index)}")];
        foreach ((int index, StoredColumn column) in table.Columns.Index())
        {
            if (change.Ciphertexts[index] is null)
            {
                continue;
            }

            string target = Quote(column.Column);
            setters.Add($"{target} = {Placeholder(NewParameter(index))}");
            StoredValue read = change.Row.Values[index];
            tests.Add(read.Ciphertext is null ? $"{target} IS NULL" : $"{target} = {Placeholder(OldParameter(index))}");

            // A writer can change the plain column and leave the copy's bytes the same, if they are null or searchable.
            if (read.RawSource is not null)
            {
                tests.Add($"{Exact(column.Source!)} = {Placeholder(SourceParameter(index))}");
            }
        }

        return $"UPDATE {_name} SET {string.Join(", ", setters)} WHERE {string.Join(" AND ", tests)}";
    }

    private string AfterKey() => dialect.ComparesRows
        ? $"({List(table.Key)}) > ({string.Join(", ", Enumerable.Range(0, table.Key.Count).Select(Key))})"
        : AfterKeyFrom(0);

    private string AfterKeyFrom(int index) => index == table.Key.Count - 1
        ? $"{Quote(table.Key[index])} > {Key(index)}"
        : $"{Quote(table.Key[index])} >= {Key(index)} "
            + $"AND ({Quote(table.Key[index])} > {Key(index)} OR {AfterKeyFrom(index + 1)})";

    private string Key(int index) => Placeholder(KeyParameter(index));

    private string Placeholder(string parameter) => names.GenerateParameterNamePlaceholder(parameter);

    private string Quote(IColumn column) => names.DelimitIdentifier(column.Name);

    private string Exact(IColumn column) => dialect.Exact(Quote(column));

    private string List(IEnumerable<IColumn> columns) => string.Join(", ", columns.Select(Quote));
}
