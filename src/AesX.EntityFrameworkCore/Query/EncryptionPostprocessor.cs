using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>Runs <see cref="SqlGuard"/> on each query's SQL tree, once, after the database's own last pass.</summary>
internal sealed class EncryptionPostprocessor(
    QueryTranslationPostprocessor inner,
    SqlGuard guard,
    QueryTranslationPostprocessorDependencies dependencies,
    QueryCompilationContext compilation)
    : QueryTranslationPostprocessor(dependencies, compilation)
{
    public override Expression Process(Expression query)
    {
        try
        {
            query = inner.Process(query);
        }
        catch (InvalidOperationException) when (ComparedColumnFinder.Find(query) is { } column)
        {
            // EF Core fails on some of these before the guard can refuse them, and names only its own alias for the column.
            throw Refusals.Cannot(
                column, "compare it with a column, or with a list that the query filters, computes or reads");
        }

        return guard.Visit(query);
    }

    internal sealed class Factory(
        IQueryTranslationPostprocessorFactory inner,
        QueryTranslationPostprocessorDependencies dependencies,
        ISqlExpressionFactory sql,
        IRelationalTypeMappingSource mappings,
        IRelationalParameterBasedSqlProcessorFactory processors,
        IQuerySqlGeneratorFactory generators,
        IDatabaseProvider provider)
        : IQueryTranslationPostprocessorFactory
    {
        public QueryTranslationPostprocessor Create(QueryCompilationContext queryCompilationContext)
        {
            var compilation = (RelationalQueryCompilationContext)queryCompilationContext;
            RelationalOptionsExtension options = RelationalOptionsExtension.Extract(compilation.ContextOptions);
            int count = 0;
            var parameters = new SealedParameters(compilation, mappings);
            var checks = new CoverageChecks(compilation, sql, parameters, Dialect.For(provider.Name), Compile);
            var guard = new SqlGuard(parameters, checks, sql, compilation.Model);
            return new EncryptionPostprocessor(inner.Create(compilation), guard, dependencies, compilation);

#pragma warning disable EF1001 // EF Core makes the processor of the query itself in the same way.
            Subquery Compile(SelectExpression select) => new(
                select,
                $"aesx{count++}_",
                processors.Create(new(options.UseRelationalNulls, options.ParameterizedCollectionMode)),
                generators);
#pragma warning restore EF1001
        }
    }
}
