using System.Collections;
using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Rotation;
using AesX.EntityFrameworkCore.Saving;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Replaces a query's constants and parameters by parameters that <see cref="QueryKeys"/> seals at each execution. So
/// the cached query holds no ciphertext, and does not depend on how many keys there are.
/// </summary>
internal sealed class SealedParameters(QueryCompilationContext compilation, IRelationalTypeMappingSource mappings)
{
    private int _count;

    public static bool IsValue(SqlExpression expression) => expression is SqlConstantExpression or SqlParameterExpression;

    /// <summary>A value under the primary key. It keeps its type and mapping, so that it can also be read back.</summary>
    public SqlParameterExpression UnderPrimaryKey(
        SqlExpression value, EncryptedTypeMapping mapping, CoverageCheck? check = null)
    {
        (EncryptedColumn column, Func<QueryKeys, object?> valueIn) = (mapping.Column, ValueOf(value));
        return Single(keys => keys.Seal(column, valueIn(keys), check), value.Type, mapping);
    }

    /// <summary>A value that is written, perhaps straight into a column of unique indexes.</summary>
    public SqlParameterExpression ForSaving(
        SqlExpression value, EncryptedTypeMapping mapping, StoredColumn? target = null, UniqueIndex[]? indexes = null)
    {
        (EncryptedColumn column, Func<QueryKeys, object?> valueIn) = (mapping.Column, ValueOf(value));
        return Single(keys => keys.SealForSaving(column, valueIn(keys), target, indexes ?? []), value.Type, mapping);
    }

    /// <summary>Empty bytes, which equal no stored value. They only bring the check to the command.</summary>
    public SqlParameterExpression Unmatched(Type type, EncryptedTypeMapping mapping, CoverageCheck check) =>
        Single(keys => new SealedValue([], new PendingCheck(check, keys)), type, mapping);

    /// <summary>A list that is null while a value has only one ciphertext.</summary>
    public SqlParameterExpression OtherCiphertexts(SqlExpression value, EncryptedTypeMapping mapping)
    {
        (EncryptedColumn column, Func<QueryKeys, object?> valueIn) = (mapping.Column, ValueOf(value));
        return List(keys => keys.OtherCiphertextsOf(column, valueIn(keys)), column, isNullable: true);
    }

    public SqlParameterExpression AllCiphertexts(InExpression search, EncryptedTypeMapping mapping)
    {
        EncryptedColumn column = mapping.Column;
        Func<QueryKeys, object?>[]? items = search.Values?.Select(ValueOf).ToArray();
        Func<QueryKeys, object?> listIn = items is null
            ? ValueOf(search.ValuesParameter!)
            : keys => items.Select(item => item(keys));
        return List(keys => keys.SealAll(column, (IEnumerable?)listIn(keys)), column, isNullable: false);
    }

    /// <summary>A list that is null if an enabled key has no prefix.</summary>
    public SqlParameterExpression EnabledPrefixes(EncryptedColumn column) => List(
        keys => EnabledKeys.Of(keys.KeysetFor(column)) is var enabled && enabled.AllHavePrefixes()
            ? enabled.Select(key => key.Prefix).ToList()
            : null,
        column,
        isNullable: true);

    /// <summary>Has the function called at each execution, before any command is sent. Returns its result's name.</summary>
    public string Register(Func<QueryKeys, object?> compute)
    {
        // EF Core appends a number for each item of a list, so the name does not end in one.
        string name = $"aesx{_count++}_sealed";
        ParameterExpression query = QueryCompilationContext.QueryContextParameter;
        Expression keys = Expression.Call(typeof(QueryKeys), nameof(QueryKeys.Of), null, query);
        compilation.RegisterRuntimeParameter(
            name, Expression.Lambda(Expression.Invoke(Expression.Constant(compute), keys), query));
        return name;
    }

    private static Func<QueryKeys, object?> ValueOf(SqlExpression value) => value switch
    {
        SqlParameterExpression { InvariantName: var name } => keys => keys.Query.Parameters[name],
        _ => _ => ((SqlConstantExpression)value).Value,
    };

    private SqlParameterExpression Single(Func<QueryKeys, SealedValue?> seal, Type type, EncryptedTypeMapping mapping)
    {
        string name = Register(seal);
        return new(name, name, type, nullable: true, translationMode: null, mapping);
    }

    private SqlParameterExpression List(Func<QueryKeys, object?> seal, EncryptedColumn column, bool isNullable)
    {
        string name = Register(seal);
        RelationalTypeMapping mapping = mappings.FindMapping(typeof(List<byte[]>), compilation.Model, column.Binary)
            ?? column.Binary.Clone(elementMapping: column.Binary);
        return new(name, name, typeof(List<byte[]>), isNullable, ParameterTranslationMode.MultipleParameters, mapping);
    }
}
