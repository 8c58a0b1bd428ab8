using System.Data.Common;
using System.Linq.Expressions;
using System.Reflection;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>An encrypted column of a table, and the plain column that it is a copy of, if any.</summary>
internal sealed class StoredColumn(IColumn column, EncryptedTypeMapping mapping, IColumnMapping? source)
{
    private readonly Func<DbDataReader, int, object>? _readSource = source is null ? null : ReaderFor(source.TypeMapping);

    public IColumn Column => column;

    public string Name { get; } = Labels.Join(column.Table.Schema, column.Table.Name, column.Name);

    public EncryptedColumn Encryption => mapping.Column;

    public RelationalTypeMapping Binary => mapping.Column.Binary;

    public IColumn? Source => source?.Column;

    /// <summary>
    /// Whether the model shows that the application uses the plain column, which then has the right value.
    /// </summary>
    public bool IsSourceInUse { get; } =
        column.PropertyMappings.All(each => CopyPair.Of(each.Property) is { } pair && pair.InUse == pair.Plain);

    /// <summary>Null if the column is plain.</summary>
    public static StoredColumn? For(IColumn column)
    {
        if (column.PropertyMappings is not [{ TypeMapping: EncryptedTypeMapping mapping, Property: var property }, ..])
        {
            return null;
        }

        IProperty? plain = property.CopiedProperty();
        IColumnMapping? source = plain is null
            ? null
            : column.Table.FindColumn(plain)!.PropertyMappings.First(each => each.Property == plain);
        return new StoredColumn(column, mapping, source);
    }

    /// <summary>The converted value that the copy should have.</summary>
    public object ReadSource(DbDataReader reader, int ordinal) => Encryption.Codec.Convert(_readSource!(reader, ordinal));

    // Reads a value as a query would, so that the copy gets what the application sees.
    private static Func<DbDataReader, int, object> ReaderFor(RelationalTypeMapping mapping)
    {
        ParameterExpression reader = Expression.Parameter(typeof(DbDataReader));
        ParameterExpression ordinal = Expression.Parameter(typeof(int));
        MethodInfo getter = mapping.GetDataReaderMethod();
        Expression value = mapping.CustomizeDataReaderExpression(
            Expression.Call(Expression.Convert(reader, getter.DeclaringType!), getter, ordinal));
        Func<DbDataReader, int, object> read = Expression
            .Lambda<Func<DbDataReader, int, object>>(Expression.Convert(value, typeof(object)), reader, ordinal)
            .Compile();
        return mapping.Converter is { } converter ? (from, at) => converter.ConvertFromProvider(read(from, at))! : read;
    }
}
