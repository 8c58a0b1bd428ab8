using System.Collections;
using System.Data.Common;
using System.Linq.Expressions;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>A SELECT that is made from parts of a query, and goes into the same command.</summary>
/// <param name="select">The SELECT.</param>
/// <param name="prefix">For its parameters' names, so that they cannot clash with the command's others.</param>
/// <param name="processor">EF Core's last pass, which needs the parameters' values.</param>
/// <param name="generators">EF Core's writer of SQL.</param>
internal sealed class Subquery(
    SelectExpression select, string prefix, RelationalParameterBasedSqlProcessor processor,
    IQuerySqlGeneratorFactory generators)
{
    // The SQL depends on which parameters are null, and that seldom changes.
    private volatile Generated? _last;

    /// <summary>Returns the SQL, and adds to the command the parameters that it lacks for that.</summary>
    public string AddTo(DbCommand command, Dictionary<string, object?> values)
    {
        IRelationalCommandTemplate template = Generate(values);
        if (template.Parameters.Count > 0)
        {
            using DbCommand own = command.Connection!.CreateCommand();
            foreach (IRelationalParameter parameter in template.Parameters)
            {
                parameter.AddDbParameter(own, values);
            }

            DbParameter[] parameters = [.. own.Parameters.Cast<DbParameter>()];
            own.Parameters.Clear();
            Array.ForEach(parameters, parameter => Add(command.Parameters, parameter));
        }

        return template.CommandText;
    }

    // The arguments of FromSql keep their names, so the command has them already. EF Core numbers them in each statement.
    private static void Add(DbParameterCollection all, DbParameter parameter)
    {
        int index = all.IndexOf(parameter.ParameterName);
        if (index < 0)
        {
            all.Add(parameter);
        }
        else if (!StructuralComparisons.StructuralEqualityComparer.Equals(all[index].Value, parameter.Value))
        {
            throw new InvalidOperationException(
                "A query that searches an encrypted column cannot combine several FromSql calls that have arguments. "
                + "Pass those arguments as DbParameter objects, each with its own name.");
        }
    }

    private IRelationalCommandTemplate Generate(Dictionary<string, object?> values)
    {
        if (_last is { } last && last.Nulls.All(each => values.GetValueOrDefault(each.Name) is null == each.IsNull))
        {
            return last.Template;
        }

#pragma warning disable EF1001 // This overload alone tells whether the SQL depends on more than the nulls.
        Expression processed = processor.Process(select, values, out bool canCache);
#pragma warning restore EF1001
        IRelationalCommand template = generators.Create().GetCommand(new Renamer(prefix).Visit(processed));
        _last = canCache ? new Generated([.. values.Select(each => (each.Key, each.Value is null))], template) : null;
        return template;
    }

    private sealed record Generated((string Name, bool IsNull)[] Nulls, IRelationalCommandTemplate Template);

    private sealed class Renamer(string prefix) : ExpressionVisitor
    {
        protected override Expression VisitExtension(Expression node) => node is SqlParameterExpression old
            ? new SqlParameterExpression(
                old.InvariantName, prefix + old.Name, old.Type, old.IsNullable, old.TranslationMode, old.TypeMapping)
            : base.VisitExtension(node);
    }
}
