using System.Collections;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>
/// Tells whether an object has come back whole from JSON, by all its fields and not only those that JSON sees.
/// </summary>
internal sealed class DeepEquality
{
    private const BindingFlags OwnMembers =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private readonly HashSet<object> _seen = new(ReferenceEqualityComparer.Instance);

    public static bool Holds(object? saved, object? restored) => new DeepEquality().AreSame(saved, restored);

    // The framework's own types are compared by what they show, since their fields have capacities and caches.
    private static bool IsFramework(Type type) =>
        type.IsArray || type.Namespace is "System"
            || type.Namespace?.StartsWith("System.", StringComparison.Ordinal) == true;

    private static IEnumerable<FieldInfo> FieldsOf(Type? type) => type is null || IsFramework(type)
        ? []
        : type.GetFields(OwnMembers).Where(field => !IsIgnored(field)).Concat(FieldsOf(type.BaseType));

    // The compiler names a property's field <Name>k__BackingField.
    private static bool IsIgnored(FieldInfo field) =>
        (field.Name.Split('<', '>') is ["", var name, _] ? field.DeclaringType!.GetProperty(
            name, OwnMembers) : (MemberInfo)field)
            ?.GetCustomAttribute<JsonIgnoreAttribute>() is { Condition: JsonIgnoreCondition.Always };

    private static object? ComparerOf(object collection) =>
        collection.GetType().GetProperty("Comparer")?.GetValue(collection) is var comparer
        && StringComparer.Ordinal.Equals(comparer) && collection is not SortedSet<string>
            ? EqualityComparer<string>.Default
            : comparer;

    private bool AreSame(object? saved, object? restored)
    {
        if (saved is null || restored is null)
        {
            return saved == restored;
        }

        // One of the framework's collections may stand for another, as a list does for an array behind an interface.
        Type type = saved.GetType();
        if (type != restored.GetType()
            && !(saved is IEnumerable and not string && restored is IEnumerable && !IsOwnType(type)))
        {
            return false;
        }

        return saved switch
        {
            JsonElement or JsonNode or JsonDocument => true,
            string or Enum => saved.Equals(restored),
            _ when !type.IsValueType && !_seen.Add(saved) => true,
            IEnumerable items when !HaveSameItems(items, (IEnumerable)restored) => false,
            IEnumerable when !IsOwnType(type) => true,
            _ when !IsFramework(type) => HaveSameFields(FieldsOf(type), saved, restored),

            // Tuples, and the pairs of a dictionary.
            _ when type.IsGenericType => HaveSameFields(type.GetFields(OwnMembers), saved, restored),
            _ => saved.Equals(restored),
        };

        // The compiler makes its own classes for collection expressions, whose names are not legal in C#.
        static bool IsOwnType(Type type) => !IsFramework(type) && !type.Name.StartsWith('<');
    }

    private bool HaveSameFields(IEnumerable<FieldInfo> fields, object saved, object restored) =>
        fields.All(field => AreSame(field.GetValue(saved), field.GetValue(restored)));

    private bool HaveSameItems(IEnumerable saved, IEnumerable restored)
    {
        (List<object?> left, List<object?> right) = ([.. saved], [.. restored]);
        return (ComparerOf(saved) is not { } comparer || comparer.Equals(ComparerOf(restored)))
            && left.Count == right.Count
            && left.Zip(right).All(pair => AreSame(pair.First, pair.Second));
    }
}
