using System.Data.Common;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Diagnostics;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>
/// Seals what <c>SaveChanges</c> writes, with its own context's keys, before the command is logged or sent.
/// </summary>
internal sealed class ParameterSealer : DbCommandInterceptor
{
    public override DbCommand CommandInitialized(CommandEndEventData eventData, DbCommand result)
    {
        if (eventData is { CommandSource: not CommandSource.Migrations, Context.Model: var model })
        {
            EncryptionConvention.RequireBuiltHere(model);
        }

        ColumnKeys? keys = null;
        for (int index = 0; index < result.Parameters.Count; index++)
        {
            DbParameter parameter = result.Parameters[index];
            if (parameter.Value is not PlaintextForEFCoreOnly { Column: { } column } plaintext)
            {
                continue;
            }

            // A query seals its own. Searching for this one under the primary key alone could miss rows.
            if (eventData is not { CommandSource: CommandSource.SaveChanges, Context: { } context })
            {
                throw new InvalidOperationException(
                    $"A query on {column.Name} was not checked. Another extension has replaced this package's services.");
            }

            keys ??= EncryptionOptions.KeysOf(context);
            result.Parameters[index] = column.Binary.CreateParameter(
                result, parameter.ParameterName, column.SealForSaving(column.KeysetIn(keys), plaintext.Bytes),
                parameter.IsNullable);
        }

        return result;
    }
}
