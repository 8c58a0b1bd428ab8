using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>Stores a list, a dictionary or an object as JSON. It refuses a value that would come back changed.</summary>
/// <param name="name">The property, for messages.</param>
internal sealed class JsonConverter<T>(string name)
    : ValueConverter<T, string>(value => Write(value, name), json => Read(json, name))
{
    private static readonly JsonSerializerOptions Options = new()
    {
        IncludeFields = true,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { RefuseUndeclaredSubclasses } },
    };

    private static string Write(T value, string name)
    {
        string? json = Try(() => JsonSerializer.Serialize(value, Options));
        return json is not null
            && json == Try(() => JsonSerializer.Serialize(JsonSerializer.Deserialize<T>(json, Options), Options))
            ? json
            : throw new InvalidOperationException(
                $"A value for {name} would not come back the same from JSON. It may have a member with no public setter, "
                + "an object of a subclass, or a cycle. Change the type, or give the property a converter.");
    }

    private static T Read(string json, string name) => (T)(Try<object>(() => JsonSerializer.Deserialize<T>(json, Options))
        ?? throw new EncryptedColumnException(
            $"A value of {name} is authentic, but is not the JSON of a {typeof(T).Name}.", name, null));

    // The serializer's errors are dropped, because they quote parts of the value.
    private static TResult? Try<TResult>(Func<TResult?> work)
        where TResult : class
    {
        try
        {
            return work();
        }
        catch (Exception error)
            when (error is JsonException or NotSupportedException or InvalidOperationException or ArgumentException)
        {
            return null;
        }
    }

    // The serializer would write only the members of the declared class.
    private static void RefuseUndeclaredSubclasses(JsonTypeInfo type)
    {
        if (type.Kind == JsonTypeInfoKind.Object && !type.Type.IsSealed)
        {
            type.OnSerializing += value => _ = value.GetType() == type.Type ? 0 : throw new NotSupportedException();
        }
    }
}
