using System.Data;
using System.Data.Common;
using System.Linq.Expressions;
using System.Reflection;
using System.Text.Json;
using AesX.EntityFrameworkCore.Query;
using AesX.EntityFrameworkCore.Values;
using Microsoft.EntityFrameworkCore.ChangeTracking;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Storage.Json;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>
/// Maps a property to ciphertext. Its converter only encodes, so change tracking compares plaintext and needs no key.
/// Sealing and opening happen at the command and the reader, where the context is known. EF Core copies a mapping to
/// every SQL expression that stands for the column, which is how <see cref="SqlGuard"/> finds them.
/// </summary>
internal sealed class EncryptedTypeMapping : RelationalTypeMapping
{
    private EncryptedTypeMapping(RelationalTypeMappingParameters parameters, EncryptedColumn column)
        : base(parameters) => Column = column;

    public EncryptedColumn Column { get; }

    /// <summary>
    /// For the model from which migrations are made, where the column must appear as bytes. It converts nothing.
    /// </summary>
    public static EncryptedTypeMapping ForMigrations(EncryptedColumn column) => Create(column, typeof(NoEncoding<>));

    /// <summary>For the model that queries and saves use.</summary>
    public static EncryptedTypeMapping ForRunning(EncryptedColumn column) => Create(column, typeof(Encoding<>));

    public override DbParameter CreateParameter(
        DbCommand command,
        string name,
        object? value,
        bool? nullable = null,
        ParameterDirection direction = ParameterDirection.Input)
    {
        DbParameter parameter =
            Column.Binary.CreateParameter(command, name, (value as SealedValue)?.Ciphertext, nullable, direction);
        if (value is SealedValue sealedValue)
        {
            sealedValue.PassCheckTo(parameter);
        }
        else if (value is not null)
        {
            // ParameterSealer replaces this.
            parameter.Value = new PlaintextForEFCoreOnly(Column, Column.EncodeForSaving(Column.Codec.Convert(value)));
        }

        return parameter;
    }

    public override Expression CustomizeDataReaderExpression(Expression expression) => Expression.Call(
        typeof(QueryKeys),
        nameof(QueryKeys.Open),
        null,
        QueryCompilationContext.QueryContextParameter,
        Expression.Constant(Column),
        expression);

    // Quicker than GetFieldValue, and it leaves a value of the wrong type for us to report.
    public override MethodInfo GetDataReaderMethod() => typeof(DbDataReader).GetMethod(nameof(DbDataReader.GetValue))!;

    protected override RelationalTypeMapping Clone(RelationalTypeMappingParameters parameters) =>
        new EncryptedTypeMapping(parameters, Column);

    protected override string GenerateNonNullSqlLiteral(object value) =>
        throw new InvalidOperationException(
            $"{Column.Name} is encrypted, so its values cannot be written into SQL text.");

    private static EncryptedTypeMapping Create(EncryptedColumn column, Type encodingType)
    {
        var encoding = (ValueConverter)Instantiate(encodingType, column.Codec.ConvertedType);
        ValueConverter converter = column.Codec.Conversion?.ComposeWith(encoding) ?? encoding;
        var core = new CoreTypeMappingParameters(
            converter.ProviderClrType,
            converter,
            providerValueComparer: ValueComparer.CreateDefault(converter.ProviderClrType, favorStructuralComparisons: true),
            jsonValueReaderWriter: (JsonValueReaderWriter)Instantiate(typeof(NoJson<>), converter.ModelClrType));
        return new(new(core, column.Binary.StoreType, StoreTypePostfix.None, column.Binary.DbType), column);

        object Instantiate(Type generic, Type argument) =>
            Activator.CreateInstance(generic.MakeGenericType(argument), column)!;
    }

    private sealed class Encoding<T> : ValueConverter<T, PlaintextForEFCoreOnly>
        where T : notnull
    {
        public Encoding(EncryptedColumn column)
            : this(column, DecoderFor(column))
        {
        }

        private Encoding(EncryptedColumn column, ValueDecoder.Decoder<T> decoder)
            : base(value => new(column, column.EncodeConverted(value)), plaintext => column.Decode(decoder, plaintext))
        {
        }

        private static ValueDecoder.Decoder<T> DecoderFor(EncryptedColumn column)
        {
            ValueDecoder.Decoder<T> decoder = ValueDecoder.For<T>(column.Codec.Format);
            return column.IsSearchable && column.Rules.Restores(typeof(T))
                ? plaintext => (T)column.Rules.Restore(decoder(plaintext))
                : decoder;
        }
    }

    private sealed class NoEncoding<T>(EncryptedColumn column)
        : ValueConverter<T, byte[]>(_ => Refuse<byte[]>(column), _ => Refuse<T>(column))
    {
        private static TResult Refuse<TResult>(EncryptedColumn column) =>
            throw new InvalidOperationException(
                $"{column.Name} is encrypted, so the design-time model cannot convert its values.");
    }

    /// <summary>
    /// EF Core translates <c>Contains</c> only for elements that have a JSON form, but must never use this one.
    /// </summary>
    private sealed class NoJson<T>(EncryptedColumn column) : JsonValueReaderWriter<T>
    {
        public override Expression ConstructorExpression => Expression.Constant(this);

        public override T FromJsonTyped(ref Utf8JsonReaderManager manager, object? existingObject = null) =>
            throw Refusal();

        public override void ToJsonTyped(Utf8JsonWriter writer, T value) => throw Refusal();

        private InvalidOperationException Refusal() =>
            new($"{column.Name} is encrypted, so its values cannot be put into JSON.");
    }
}
