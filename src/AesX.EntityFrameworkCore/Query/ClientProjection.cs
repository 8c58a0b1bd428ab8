using System.Diagnostics.CodeAnalysis;
using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Makes a query's last Select compute with encrypted values on the client. EF Core does that by itself for whatever it
/// cannot translate, so each such value is passed through a method that it does not know. What the database can do with
/// ciphertext stays there, because it then follows the rules of a plain column for nulls and converters.
/// </summary>
internal sealed class ClientProjection(IModel model) : ExpressionVisitor
{
    /// <summary>The operators that take rows as they come, and so may follow the last Select.</summary>
    private static readonly HashSet<string> RowTakers =
    [
        "First", "FirstOrDefault", "Single", "SingleOrDefault", "Last", "LastOrDefault", "ElementAt", "ElementAtOrDefault",
        "Skip", "Take", "ToList", "ToArray", "AsQueryable",
    ];

    private readonly ILookup<string, IReadOnlyProperty> _properties = model.GetOrAddRuntimeAnnotationValue(
        "AesX:PropertiesByName", static model => model!.AllProperties().ToLookup(each => each.Name), model);

    public static T OnClient<T>(T value) => value;

    public Expression Rewrite(Expression query) => query switch
    {
        MethodCallExpression
        {
            Method.Name: nameof(Queryable.Select),
            Arguments: [var source, UnaryExpression { Operand: LambdaExpression selector }]
        } call when IsLinq(call) && Project(selector.Body) is var body && body != selector.Body =>
            call.Update(null, [source, Expression.Quote(Expression.Lambda(selector.Type, body, selector.Parameters))]),
        MethodCallExpression call when IsLinq(call) && RowTakers.Contains(call.Method.Name)
            && call.Arguments.Skip(1).All(each => each.Type == typeof(int)) =>
            call.Update(null, [Rewrite(call.Arguments[0]), .. call.Arguments.Skip(1)]),
        _ => query,
    };

    /// <summary>Visits an operand of a computation.</summary>
    [return: NotNullIfNotNull(nameof(node))]
    public override Expression? Visit(Expression? node) => node switch
    {
        null => null,
        _ when ColumnOf(node) is not null =>
            Expression.Call(typeof(ClientProjection), nameof(OnClient), [node.Type], node),
        _ when IsTestForDatabase(node) => node,

        // A subquery's filters and aggregates stay in the database, but its own last Select need not.
        MethodCallExpression { Arguments: [var source, ..] } call
            when IsLinq(call) && source.Type.IsAssignableTo(typeof(IQueryable)) => Rewrite(call),
        { NodeType: ExpressionType.Extension } => node,
        NewExpression created => created.Update(created.Arguments.Select(Project)),
        _ => base.Visit(node),
    };

    protected override MemberAssignment VisitMemberAssignment(MemberAssignment node) =>
        node.Update(Project(node.Expression));

    // In SQL a function of null is null, and a test of null fails.
    protected override Expression VisitMethodCall(MethodCallExpression node)
    {
        var call = (MethodCallExpression)base.VisitMethodCall(node);
        return call.Object is { Type.IsValueType: false } owner && owner != node.Object
            && (!call.Type.IsValueType || call.Type == typeof(bool))
            ? Expression.Condition(
                Expression.ReferenceEqual(owner, Expression.Constant(null)), Expression.Default(call.Type), call)
            : call;
    }

    private static bool IsLinq(MethodCallExpression call) =>
        call.Method.DeclaringType == typeof(Queryable) || call.Method.DeclaringType == typeof(Enumerable);

    private static Expression WithoutCasts(Expression node) =>
        node is UnaryExpression { NodeType: ExpressionType.Convert } cast ? WithoutCasts(cast.Operand) : node;

    private static bool IsValue(Expression node) => WithoutCasts(node) is ConstantExpression or QueryParameterExpression;

    /// <summary>Leaves a column that is simply selected as it is, so that such a query keeps its SQL.</summary>
    private Expression Project(Expression node) => ColumnOf(node) is not null ? node : Visit(node);

    /// <summary>
    /// An equality that the database can decide, or that .NET would decide differently: it compares arrays and classes by
    /// reference, and knows nothing of a converter. The guard refuses those that the database cannot decide.
    /// </summary>
    private bool IsTestForDatabase(Expression node)
    {
        Expression[] sides = node switch
        {
            BinaryExpression { NodeType: ExpressionType.Equal or ExpressionType.NotEqual } test => [test.Left, test.Right],
            MethodCallExpression { Method.Name: nameof(Equals), Object: { } left, Arguments: [var right] } => [left, right],
            MethodCallExpression { Method.Name: nameof(Equals), Object: null, Arguments: [var left, var right] } =>
                [left, right],
            _ => [],
        };
        return sides.Select(side => ColumnOf(WithoutCasts(side))).OfType<EncryptedColumn>().Any(column =>
            node is MethodCallExpression
            || column.Codec.Conversion is not null
            || column.Codec.ConvertedType.IsArray
            || sides.Any(side => column.IsSearchable ? IsValue(side) : side is ConstantExpression { Value: null }));
    }

    /// <summary>The column whose ciphertext an expression only passes on, perhaps with a value in its place.</summary>
    private EncryptedColumn? ColumnOf(Expression node) => node switch
    {
        UnaryExpression { NodeType: ExpressionType.Convert, Operand: var operand }
            when node.Type == typeof(object) || node.Type.WithoutNullable() == operand.Type.WithoutNullable() =>
            ColumnOf(operand),
        BinaryExpression { NodeType: ExpressionType.Coalesce } choice when IsValue(choice.Right) => ColumnOf(choice.Left),
        ConditionalExpression choice when IsValue(choice.IfFalse) && Visit(choice.Test) == choice.Test =>
            ColumnOf(choice.IfTrue),
        ConditionalExpression choice when IsValue(choice.IfTrue) && Visit(choice.Test) == choice.Test =>
            ColumnOf(choice.IfFalse),

        // A class can be mapped twice, as two addresses are. If only one of them is encrypted, the guard has to decide.
        _ when PropertyAccess.Of(node) is var (owner, name)
            && _properties[name].Where(each => each.DeclaringType.ClrType.IsAssignableFrom(owner)).ToList() is var mapped
            && mapped.All(each => each.Encryption() is not null) => mapped.FirstOrDefault()?.Encryption(),
        _ => null,
    };
}
