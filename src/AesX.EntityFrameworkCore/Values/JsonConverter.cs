using System.Text.Json;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>Stores a list, a dictionary or an object as JSON. It refuses a value that would come back changed.</summary>
/// <param name="name">The property, for messages.</param>
internal sealed class JsonConverter<T>(string name)
    : ValueConverter<T, string>(value => Write(value, name), json => Read(json, name))
{
    private static readonly JsonSerializerOptions Options = new() { IncludeFields = true };

    private static string Write(T value, string name) =>
        Try(() => JsonSerializer.Serialize(value, Options)) is { } json
        && DeepEquality.Holds(value, Try<object>(() => JsonSerializer.Deserialize<T>(json, Options)))
            ? json
            : throw new InvalidOperationException(
                $"A value for {name} would not come back the same from JSON. It may have a member that is not public or has "
                + "the type object, an object of a subclass, a comparer, or a cycle. Change it, or give the property a converter.");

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
}
