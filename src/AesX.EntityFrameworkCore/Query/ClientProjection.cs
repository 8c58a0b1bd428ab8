using System.Diagnostics.CodeAnalysis;
using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Makes a query's last Select compute with encrypted values on the client. EF Core does that by itself for whatever it
/// cannot translate, so each such value is passed through a method that it does not know.
/// </summary>
internal sealed class ClientProjection(IModel model) : ExpressionVisitor
{
    /// <summary>The operators that take rows as they come, and so may follow the last Select.</summary>
    private static readonly HashSet<string> RowTakers =
    [
        "First", "FirstOrDefault", "Single", "SingleOrDefault", "Last", "LastOrDefault", "ElementAt", "ElementAtOrDefault",
        "Skip", "Take", "ToList", "ToArray", "AsQueryable",
    ];

    private readonly ILookup<string, IReadOnlyProperty> _encrypted = model.GetOrAddRuntimeAnnotationValue(
        "AesX:EncryptedByName",
        static model => model!.AllProperties().Where(each => each.Encryption() is not null).ToLookup(each => each.Name),
        model);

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
        _ when ColumnOf(node) is not null => Expression.Call(typeof(ClientProjection), nameof(OnClient), [node.Type], node),

        // A subquery's filters and aggregates stay in the database, but its own last Select need not.
        MethodCallExpression { Arguments: [var source, ..] } call
            when IsLinq(call) && source.Type.IsAssignableTo(typeof(IQueryable)) =>
            Rewrite(call),
        { NodeType: ExpressionType.Extension } => node,

        // The database compares arrays by their bytes, and .NET by reference.
        BinaryExpression { NodeType: ExpressionType.Equal or ExpressionType.NotEqual, Left.Type.IsArray: true } => node,
        _ => base.Visit(node),
    };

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

    /// <summary>Leaves a column that is simply selected as it is, so that such a query keeps its SQL.</summary>
    private Expression Project(Expression node) => node switch
    {
        _ when ColumnOf(node) is not null => node,
        NewExpression created => created.Update(created.Arguments.Select(Project)),
        _ => Visit(node),
    };

    private EncryptedColumn? ColumnOf(Expression node) => PropertyAccess.Of(node) is var (owner, name)
        ? _encrypted[name].FirstOrDefault(each => each.DeclaringType.ClrType.IsAssignableFrom(owner))?.Encryption()
        : null;
}
