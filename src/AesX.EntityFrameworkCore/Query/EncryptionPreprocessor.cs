using System.Linq.Expressions;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Prepares a query's LINQ tree, after the database's own pass. These steps only decide which queries can run:
/// <see cref="SqlGuard"/> still checks the SQL that comes of them.
/// </summary>
internal sealed class EncryptionPreprocessor(
    QueryTranslationPreprocessor inner,
    QueryTranslationPreprocessorDependencies dependencies,
    QueryCompilationContext compilation)
    : QueryTranslationPreprocessor(dependencies, compilation)
{
    public override Expression Process(Expression query)
    {
        query = new ClientProjection(QueryCompilationContext.Model).Rewrite(inner.Process(query));
        return ListSearchRewriter.Rewrite(query, QueryCompilationContext.Model);
    }

    internal sealed class Factory(
        IQueryTranslationPreprocessorFactory inner, QueryTranslationPreprocessorDependencies dependencies)
        : IQueryTranslationPreprocessorFactory
    {
        public QueryTranslationPreprocessor Create(QueryCompilationContext queryCompilationContext) =>
            new EncryptionPreprocessor(inner.Create(queryCompilationContext), dependencies, queryCompilationContext);
    }
}
