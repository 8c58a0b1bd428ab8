using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Metadata.Builders;
using Microsoft.EntityFrameworkCore.Metadata.Conventions;
using Microsoft.EntityFrameworkCore.Metadata.Conventions.Infrastructure;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Carries out the requests for encryption, when the model is otherwise complete.</summary>
internal sealed class EncryptionConvention(
    ITypeMappingSource mappings, IValueConverterSelector converters, IDatabaseProvider provider) : IConventionSetPlugin
{
    private const string BuiltAnnotation = "AesX:Built";

    /// <summary>Whether this is the application's own model, and not a snapshot or a compiled model.</summary>
    public static bool WasBuiltHere(IModel model) => model.FindRuntimeAnnotation(BuiltAnnotation) is not null;

    /// <summary>
    /// A model from elsewhere, such as one compiled before any property was encrypted, would store plaintext.
    /// </summary>
    public static void RequireBuiltHere(IModel model)
    {
        if (!WasBuiltHere(model))
        {
            throw new InvalidOperationException(
                "UseColumnEncryption needs the model from OnModelCreating. Remove UseModel, or the compiled model.");
        }
    }

    public ConventionSet ModifyConventions(ConventionSet conventionSet)
    {
        AttributeConvention.AddTo(conventionSet);
        if (mappings is IRelationalTypeMappingSource relational)
        {
            var building =
                new Building(conventionSet, new ColumnBuilder(relational, converters, Dialect.For(provider.Name)));
            conventionSet.ModelInitializedConventions.Add(building);
            conventionSet.ModelFinalizedConventions.Insert(0, building);
            conventionSet.ModelFinalizedConventions.Add(new RuntimeMappings());
        }

        return conventionSet;
    }

    private sealed class Building(ConventionSet conventions, ColumnBuilder columns)
        : IModelInitializedConvention, IModelFinalizingConvention, IModelFinalizedConvention
    {
        public void ProcessModelInitialized(
            IConventionModelBuilder modelBuilder, IConventionContext<IConventionModelBuilder> context)
        {
            modelBuilder.HasAnnotation(RecordedColumn.ModelAnnotation, true);

            // The application's own conventions may rename tables. They have all been added by now, so this runs last.
            conventions.ModelFinalizingConventions.Remove(this);
            conventions.ModelFinalizingConventions.Add(this);
        }

        public void ProcessModelFinalizing(
            IConventionModelBuilder modelBuilder, IConventionContext<IConventionModelBuilder> context)
        {
            List<IMutableProperty> properties = [.. modelBuilder.Metadata.AllProperties().Cast<IMutableProperty>()];
            properties.ForEach(CopyRules.CheckConversion);
            foreach (IMutableProperty property in properties)
            {
                if (EncryptionRequest.On(property) is { } request)
                {
                    columns.Encrypt(property, request);
                }
            }
        }

        public IModel ProcessModelFinalized(IModel model)
        {
            ModelRules.Check(model);
            model.AddRuntimeAnnotation(BuiltAnnotation, new EncryptedColumnsCannotBeInACompiledModel());
            return model;
        }
    }

    /// <summary>Runs after EF Core has copied the design-time model to the one that queries and saves use.</summary>
    private sealed class RuntimeMappings : IModelFinalizedConvention
    {
        public IModel ProcessModelFinalized(IModel model)
        {
            foreach (IReadOnlyProperty property in model.AllProperties())
            {
                if (property.Encryption() is { } column)
                {
                    var runtime = (RuntimeProperty)property;
                    runtime.TypeMapping = EncryptedTypeMapping.ForRunning(column);
#pragma warning disable EF1001 // The copy has the comparer of the design-time mapping, and no public way to change it.
                    runtime.SetProviderValueComparer(runtime.TypeMapping.ProviderValueComparer);
#pragma warning restore EF1001
                }
            }

            return model;
        }
    }

    /// <summary>
    /// A compiled model would lose the type mappings, and store plaintext. <c>dotnet ef dbcontext optimize</c> cannot
    /// write this annotation as code, so it fails and prints the type's name.
    /// </summary>
    private sealed class EncryptedColumnsCannotBeInACompiledModel;
}
