using System.Linq.Expressions;
using Microsoft.EntityFrameworkCore;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>A LINQ node that may read a mapped property: a member, <c>EF.Property</c>, or an indexer.</summary>
internal readonly record struct PropertyAccess(Type Owner, string Name)
{
    public static PropertyAccess? Of(Expression? node) => node switch
    {
        MemberExpression { Expression: { } owner } member => new(owner.Type, member.Member.Name),
        MethodCallExpression
        {
            Method.Name: nameof(EF.Property), Arguments: [var owner, ConstantExpression { Value: string name }]
        } => new((owner is UnaryExpression cast && cast.Type == typeof(object) ? cast.Operand : owner).Type, name),
        MethodCallExpression { Object: { } owner, Arguments: [ConstantExpression { Value: string name }] } =>
            new(owner.Type, name),
        _ => null,
    };
}
