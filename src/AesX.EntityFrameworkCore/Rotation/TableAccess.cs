using System.Data.Common;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>
/// Reads and rewrites a table's ciphertext, on an open connection. It bypasses the change tracker and the query filters.
/// </summary>
internal sealed class TableAccess
{
    private readonly Commands _commands;
    private readonly EncryptedTable _table;
    private readonly ISqlGenerationHelper _names;
    private readonly TableSql _sql;

    public TableAccess(Commands commands, EncryptedTable table)
    {
        (_commands, _table, _names) = (commands, table, commands.Context.GetService<ISqlGenerationHelper>());
        _sql = new TableSql(table, _names, commands.Dialect);
    }

    /// <summary>The rows that follow a key, or the first ones.</summary>
    public async Task<List<StoredRow>> ReadPageAsync(object[]? after, int size)
    {
        using DbCommand command = _commands.Create(_sql.SelectPage(size, isFirst: after is null));
        if (after is not null)
        {
            AddKey(command, command.Parameters, after);
        }

        return await ReadAsync(command).ConfigureAwait(false);
    }

    /// <summary>The rows in which the columns have any of the given sets of values.</summary>
    public async Task<List<StoredRow>> ReadMatchingAsync(
        IReadOnlyList<IColumn> columns, IEnumerable<IEnumerable<(RelationalTypeMapping Mapping, object? Value)>> matches)
    {
        using DbCommand command = _commands.Create();
        foreach ((int index, (RelationalTypeMapping mapping, object? value)) in matches.SelectMany(values => values).Index())
        {
            command.Parameters.Add(
                mapping.CreateParameter(command, _names.GenerateParameterName(TableSql.KeyParameter(index)), value));
        }

        command.CommandText = _sql.SelectMatching(columns, command.Parameters.Count / columns.Count);
        return await ReadAsync(command).ConfigureAwait(false);
    }

    /// <summary>Reads all rows in one statement.</summary>
    public async Task ScanAsync(Action<StoredRow> take)
    {
        using DbCommand command = _commands.Create(_sql.SelectAll());
        await _commands.ReadAsync(command, reader => take(ReadRow(reader))).ConfigureAwait(false);
    }

    /// <summary>Makes the changes, and returns how many of the rows were still as they had been read.</summary>
    public async Task<int> SwapAsync(IReadOnlyList<RowChange> changes)
    {
        using DbCommand command = _commands.Create();
        return command.Connection!.CanCreateBatch
            ? await SwapTogetherAsync(command, changes).ConfigureAwait(false)
            : await SwapInTurnAsync(command, changes).ConfigureAwait(false);
    }

    private async Task<List<StoredRow>> ReadAsync(DbCommand command)
    {
        List<StoredRow> rows = [];
        await _commands.ReadAsync(command, reader => rows.Add(ReadRow(reader))).ConfigureAwait(false);
        return rows;
    }

    private StoredRow ReadRow(DbDataReader reader)
    {
        var row = new StoredRow(new object[_table.Key.Count], new StoredValue[_table.Columns.Count]);
        int ordinal = 0;
        for (; ordinal < row.Key.Length; ordinal++)
        {
            row.Key[ordinal] = reader.GetValue(ordinal);
        }

        for (int index = 0; index < row.Values.Length; index++, ordinal++)
        {
            StoredColumn column = _table.Columns[index];
            byte[]? ciphertext = reader.IsDBNull(ordinal) ? null : ValueOpener.AsBytes(reader.GetValue(ordinal));
            row.Values[index] = column.Source is null || reader.IsDBNull(ordinal + 1)
                ? new StoredValue(ciphertext, null, null)
                : new StoredValue(ciphertext, column.ReadSource(reader, ordinal + 1), reader.GetValue(ordinal + 2));
            ordinal += column.Source is null ? 0 : 2;
        }

        return row;
    }

    // One round trip, so that the rows are locked only briefly. The command just supplies settings and parameters.
    private async Task<int> SwapTogetherAsync(DbCommand command, IReadOnlyList<RowChange> changes)
    {
        using DbBatch batch = command.Connection!.CreateBatch();
        (batch.Transaction, batch.Timeout) = (command.Transaction, command.CommandTimeout);
        foreach (RowChange change in changes)
        {
            DbBatchCommand swap = batch.CreateBatchCommand();
            swap.CommandText = _sql.CompareAndSwap(change);
            AddChange(command, swap.Parameters, change);
            batch.BatchCommands.Add(swap);
        }

        // MySqlConnector gives only this total, and SQL Server's driver adds the rows that triggers change to it.
        int total = _commands.IsAsync
            ? await batch.ExecuteNonQueryAsync(_commands.Token).ConfigureAwait(false)
            : batch.ExecuteNonQuery();
        return batch.BatchCommands.Count(swap => swap.RecordsAffected > 0) is > 0 and int counted
            ? counted
            : Math.Clamp(total, 0, changes.Count);
    }

    private async Task<int> SwapInTurnAsync(DbCommand command, IReadOnlyList<RowChange> changes)
    {
        int swapped = 0;
        foreach (RowChange change in changes)
        {
            // Setting the text can make a driver parse it again, even if it is the same.
            string text = _sql.CompareAndSwap(change);
            if (command.CommandText != text)
            {
                command.CommandText = text;
            }

            command.Parameters.Clear();
            AddChange(command, command.Parameters, change);
            swapped += await _commands.ExecuteAsync(command).ConfigureAwait(false) > 0 ? 1 : 0;
        }

        return swapped;
    }

    private void AddChange(DbCommand command, DbParameterCollection parameters, RowChange change)
    {
        AddKey(command, parameters, change.Row.Key);
        foreach ((int index, StoredColumn column) in _table.Columns.Index())
        {
            if (change.Ciphertexts[index] is { } ciphertext)
            {
                Add(column, TableSql.NewParameter(index), ciphertext);
                if (change.Row.Values[index].Ciphertext is { } old)
                {
                    Add(column, TableSql.OldParameter(index), old);
                }

                if (change.Row.Values[index].RawSource is { } source)
                {
                    DbParameter parameter = command.CreateParameter();
                    parameter.ParameterName = _names.GenerateParameterName(TableSql.SourceParameter(index));
                    parameter.Value = source;
                    parameters.Add(parameter);
                }
            }
        }

        void Add(StoredColumn column, string name, byte[] value) =>
            parameters.Add(column.Binary.CreateParameter(command, _names.GenerateParameterName(name), value));
    }

    // A key goes back as it came. Through the model's type it could change, as a GUID's case does in SQLite.
    private void AddKey(DbCommand command, DbParameterCollection parameters, object[] key)
    {
        for (int index = 0; index < key.Length; index++)
        {
            // Where it fits, the column's type decides how the database compares: citext is not text.
            RelationalTypeMapping mapping = _table.Key[index].StoreTypeMapping;
            string name = _names.GenerateParameterName(TableSql.KeyParameter(index));
            DbParameter parameter = key[index].GetType() == (mapping.Converter?.ProviderClrType ?? mapping.ClrType)
                ? mapping.CreateParameter(command, name, null)
                : command.CreateParameter();
            parameter.ParameterName = name;
            parameter.Value = key[index];
            parameters.Add(parameter);
        }
    }
}
