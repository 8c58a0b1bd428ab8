using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Migrations;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Query;
using AesX.EntityFrameworkCore.Saving;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Diagnostics;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata.Conventions.Infrastructure;
using Microsoft.EntityFrameworkCore.Migrations;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.EntityFrameworkCore;

/// <summary>
/// Adds this package's services to a context. Contexts share those services, their model and their compiled queries, so
/// none of these holds a key: whatever needs one asks the context that is running, through <see cref="KeysOf"/>.
/// </summary>
internal sealed class EncryptionOptions(Func<DbContext, ColumnKeys> keysOf) : IDbContextOptionsExtension
{
    private static readonly Type[] WrappedServices =
    [
        typeof(IQueryTranslationPreprocessorFactory),
        typeof(IQueryTranslationPostprocessorFactory),
        typeof(IDatabase),
        typeof(IMigrationsModelDiffer),
    ];

    private readonly Func<DbContext, ColumnKeys> _keysOf = keysOf;

    public DbContextOptionsExtensionInfo Info => field ??= new ExtensionInfo(this);

    public static ColumnKeys KeysOf(DbContext context)
    {
        EncryptionOptions options = context.GetService<IDbContextOptions>().FindExtension<EncryptionOptions>()
            ?? throw new InvalidOperationException(
                $"{context.GetType().Name} has no keys. Add UseColumnEncryption to its options.");
        return options._keysOf(context)
            ?? throw new InvalidOperationException(
                "The function that was passed to UseColumnEncryption returned no keys.");
    }

    public void ApplyServices(IServiceCollection services)
    {
        services.AddScoped<IConventionSetPlugin, EncryptionConvention>();

        // The InMemory provider stores nothing and has no SQL, so only its model needs us.
        if (services.Any(service => service.ServiceType == typeof(IMigrationsSqlGenerator)))
        {
            Wrap<IQueryTranslationPreprocessorFactory, EncryptionPreprocessor.Factory>(services);
            Wrap<IQueryTranslationPostprocessorFactory, EncryptionPostprocessor.Factory>(services);
            Wrap<IDatabase, GuardedDatabase>(services);
            Wrap<IMigrationsModelDiffer, GuardedModelDiffer>(services);
            Wrap<IMigrationsSqlGenerator, GuardedSqlGenerator>(services);
            services.AddSingleton<IInterceptor, ParameterSealer>();
            services.AddSingleton<IInterceptor, QueryInterceptor>();
        }
    }

    /// <summary>Refuses the options under which queries or saves would go unchecked.</summary>
    public void Validate(IDbContextOptions options)
    {
        IDbContextOptionsExtension database =
            options.Extensions.TakeWhile(each => each != this).FirstOrDefault(each => each.Info.IsDatabaseProvider)
            ?? throw new InvalidOperationException(
                "Call UseColumnEncryption after choosing a database, as with UseSqlite or UseNpgsql.");
        string? provider = database.GetType().Assembly.GetName().Name;
        if (provider != Dialect.InMemoryProvider)
        {
            _ = Dialect.For(provider);
        }

        CoreOptionsExtension? core = options.FindExtension<CoreOptionsExtension>();
        if (core?.InternalServiceProvider is not null)
        {
            throw new InvalidOperationException(
                "UseColumnEncryption cannot add its services under UseInternalServiceProvider.");
        }

        Type? replaced = core?.ReplacedServices?.Keys.Select(key => key.Item1).FirstOrDefault(WrappedServices.Contains);
        if (replaced is not null)
        {
            throw new InvalidOperationException(
                $"UseColumnEncryption needs {replaced.Name}, which ReplaceService would remove.");
        }
    }

    // The database's own service stays, inside ours.
    private static void Wrap<TService, TWrapper>(IServiceCollection services)
        where TService : class
        where TWrapper : TService
    {
        ServiceDescriptor inner = services.Last(service => service.ServiceType == typeof(TService));
        services[services.IndexOf(inner)] = new ServiceDescriptor(
            typeof(TService),
            provider => ActivatorUtilities.CreateInstance<TWrapper>(
                provider,
                inner.ImplementationInstance
                    ?? inner.ImplementationFactory?.Invoke(provider)
                    ?? ActivatorUtilities.CreateInstance(provider, inner.ImplementationType!)),
            inner.Lifetime);
    }

    private sealed class ExtensionInfo(EncryptionOptions extension) : DbContextOptionsExtensionInfo(extension)
    {
        public override bool IsDatabaseProvider => false;

        public override string LogFragment => "using ColumnEncryption ";

        public override int GetServiceProviderHashCode() => 0;

        public override bool ShouldUseSameServiceProvider(DbContextOptionsExtensionInfo other) => other is ExtensionInfo;

        public override void PopulateDebugInfo(IDictionary<string, string> debugInfo) =>
            debugInfo["AesX:ColumnEncryption"] = "1";
    }
}
