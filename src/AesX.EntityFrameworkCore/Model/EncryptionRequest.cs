using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>The arguments of <c>IsEncrypted</c>, which stay on the property until its model is complete.</summary>
internal sealed record EncryptionRequest(
    bool IsSearchable, string? Label, string? CopyOf, string? FormerLabel, Type? FormerType)
{
    public const string Annotation = "AesX:Encryption";

    public static EncryptionRequest? On(IReadOnlyProperty property) => property[Annotation] as EncryptionRequest;

    public void AttachTo(IMutableProperty property)
    {
        string name = property.FullName();
        if (Label is "" || FormerLabel is "")
        {
            throw new ArgumentException($"The label of {name} is empty.");
        }

        if (IsInMemory(property.DeclaringType.Model))
        {
            // That provider stores nothing, so a unit test needs no keys. It still needs the property to have a type.
            Conversions.PrepareForInMemory(property);
        }
        else if (RecordedColumn.AreRecordedIn(property.DeclaringType.Model))
        {
            property.SetAnnotation(Annotation, this);
        }
        else
        {
            // The request would be ignored, and plaintext stored.
            throw new InvalidOperationException($"{name} is encrypted, so the context's options need UseColumnEncryption.");
        }
    }

    // Nothing public leads from a model that is being built to its provider.
#pragma warning disable EF1001
    private static bool IsInMemory(IMutableModel model) =>
        (model as Microsoft.EntityFrameworkCore.Metadata.Internal.Model)?.ScopedModelDependencies?.Logger.Definitions
            .GetType().Assembly.GetName().Name == Dialect.InMemoryProvider;
#pragma warning restore EF1001
}
