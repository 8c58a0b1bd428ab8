using System.Data.Common;
using System.Text.RegularExpressions;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>The <see cref="CoverageCheck"/>s of all the searches in one command.</summary>
internal sealed partial class CommandChecks(PendingCheck[] checks)
{
    private const string IndexName = "aesx_check";

    /// <summary>
    /// The condition of an UPDATE or a DELETE ends in "AND placeholder = 1", and <see cref="Embed"/> puts the test of the
    /// gaps in its place. It is random, so that no constant in a query can have the same text.
    /// </summary>
    public static string Placeholder { get; } = $"/*{Guid.NewGuid():N}*/1";

    /// <summary>Null if the command searches nothing.</summary>
    public static CommandChecks? Of(DbCommand command)
    {
        List<PendingCheck>? checks = null;
        for (int index = 0; index < command.Parameters.Count; index++)
        {
            if (SealedValue.CheckOf(command.Parameters[index]) is PendingCheck check && !(checks ??= []).Contains(check))
            {
                checks.Add(check);
            }
        }

        return checks is null ? null : new([.. checks]);
    }

    /// <summary>Puts the checks in front of a query, as a statement of their own, so that they cost no round trip.</summary>
    public void Prepend(DbCommand command)
    {
        // Applications look for their tags at the start of the text.
        string text = command.CommandText;
        command.CommandText = text.Insert(LeadingComments().Match(text).Length, $"{Statement(command)};\n");
    }

    /// <summary>Takes the result of <see cref="Prepend"/>'s statement, and leaves the reader on the query's own.</summary>
    public async Task ReadPrependedAsync(Commands commands, DbCommand command, DbDataReader reader)
    {
        // Another interceptor, such as a cache, may have answered in the database's place.
        if (reader.FieldCount != 2 || reader.GetName(0) != IndexName)
        {
            return;
        }

        try
        {
            await OpenAllAsync(command, take => commands.ReadAsync(reader, take)).ConfigureAwait(false);
            await commands.CallAsync(() => reader.NextResult(), reader.NextResultAsync).ConfigureAwait(false);
        }
        catch
        {
            await commands.CallAsync(reader.Dispose, _ => reader.DisposeAsync().AsTask()).ConfigureAwait(false);
            throw;
        }
    }

    /// <summary>Runs the checks as a command of their own.</summary>
    public async Task RunAsync(Commands commands)
    {
        using DbCommand command = commands.Create();
        command.CommandText = Statement(command);
        await OpenAllAsync(command, take => commands.ReadAsync(command, take)).ConfigureAwait(false);
    }

    /// <summary>
    /// Makes an UPDATE or a DELETE change nothing if it sees a value that it cannot compare. Such a value may have been
    /// written since the checks ran.
    /// </summary>
    public void Embed(DbCommand command)
    {
        string[] tests =
        [
            .. checks.Select(each => each.Check.WrongValue(command, each.Keys)).OfType<string>().Select(
                value => $"{value} IS NULL"),
        ];
        if (tests.Length > 0)
        {
            command.CommandText =
                command.CommandText.Replace(Placeholder, $"CASE WHEN {string.Join(" AND ", tests)} THEN 1 ELSE 0 END");
        }
    }

    [GeneratedRegex(@"\A(?:--.*\n|\s)*")]
    private static partial Regex LeadingComments();

    private string Statement(DbCommand command) =>
        string.Join("\nUNION ALL ", checks.SelectMany((each, index) => Selects(command, each, index)));

    private static IEnumerable<string> Selects(DbCommand command, PendingCheck pending, int index)
    {
        string start = $"SELECT {index} AS {IndexName}, ";
        if (pending.Check.WrongValue(command, pending.Keys) is { } value)
        {
            yield return $"{start}{value} AS {CoverageCheck.ValueName}";
        }

        foreach (string query in pending.Check.ValuesToOpen(command, pending.Keys))
        {
            yield return $"{start}{CoverageCheck.ValueName} FROM ({query}) AS aesx_found";
        }
    }

    private async Task OpenAllAsync(DbCommand command, Func<Action<DbDataReader>, Task> read)
    {
        Dictionary<PendingCheck, HashSet<uint>> opened = [];
        await read(row =>
        {
            if (!row.IsDBNull(1))
            {
                PendingCheck each = checks[row.GetInt32(0)];
                (opened[each] = opened.GetValueOrDefault(each) ?? []).Add(each.Check.Open(each.Keys, row.GetValue(1)));
            }
        }).ConfigureAwait(false);
        foreach ((PendingCheck each, HashSet<uint> keyIds) in opened)
        {
            each.Check.RememberSampled(command, each.Keys, keyIds);
        }
    }
}
