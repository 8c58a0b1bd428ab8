using System.Diagnostics.CodeAnalysis;
using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Makes <c>list.Contains(column)</c> an IN, which <see cref="SqlGuard"/> can rewrite, where a database would have used
/// an array or JSON. It goes by names, and need not be exact: a wrong guess only changes the form of the SQL, and the
/// guard refuses a search that was missed.
/// </summary>
internal sealed class ListSearchRewriter(IModel model) : ExpressionVisitor
{
    private readonly HashSet<string> _searchable =
        model.GetOrAddRuntimeAnnotationValue("AesX:SearchableNames", static model => SearchableNames(model!), model);

    private bool _mentionsSearchableProperty;

    public static Expression Rewrite(Expression query, IModel model)
    {
        var rewriter = new ListSearchRewriter(model);
        Expression rewritten = rewriter.Visit(query);
        return rewriter._mentionsSearchableProperty ? rewritten : query;
    }

    [return: NotNullIfNotNull(nameof(node))]
    public override Expression? Visit(Expression? node)
    {
        _mentionsSearchableProperty |= PropertyAccess.Of(node) is { } access && _searchable.Contains(access.Name);
        return base.Visit(node);
    }

    protected override Expression VisitMethodCall(MethodCallExpression node)
    {
        node = (MethodCallExpression)base.VisitMethodCall(node);
        return node is { Method.Name: "Contains", Object: null, Arguments: [var list, var item] } && !IsPlain(item)
            ? node.Update(null, [AsSeparateParameters(list), item])
            : node;
    }

    private static HashSet<string> SearchableNames(IModel model) =>
    [
        .. model.AllProperties()
            .Where(property => property.Encryption() is { IsSearchable: true })
            .Select(property => property.Name)
    ];

    private static Expression AsSeparateParameters(Expression list) => list switch
    {
        MethodCallExpression { Method.Name: nameof(Queryable.AsQueryable), Arguments: [var source] } call =>
            call.Update(null, [AsSeparateParameters(source)]),
        ParameterQueryRootExpression { QueryParameterExpression: var parameter } root =>
            new ParameterQueryRootExpression(
                root.ElementType,
                new QueryParameterExpression(parameter.Name, parameter.Type, ParameterTranslationMode.MultipleParameters)),
        _ => list,
    };

    private bool IsPlain(Expression item) =>
        PropertyAccess.Of(item) is var (owner, name) && !_searchable.Contains(name) && model.FindEntityTypes(owner).Any();
}
