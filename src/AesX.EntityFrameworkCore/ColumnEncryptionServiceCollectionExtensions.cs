using AesX.EntityFrameworkCore.Model;
using AesX.Keysets;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.EntityFrameworkCore;

/// <summary>Gives a context the keysets of its host.</summary>
public static class ColumnEncryptionServiceCollectionExtensions
{
    /// <summary>
    /// Turns column encryption on for a context, with keysets that the package AesX.Hosting loads and reloads. The
    /// host does not start if the model needs a keyset that is not named here. Call it after <c>AddDbContext</c> or one
    /// of its variants.
    /// </summary>
    /// <typeparam name="TContext">The context. The host creates one at start-up, but opens no connection.</typeparam>
    /// <param name="services">The host's services.</param>
    /// <param name="keysetNames">Names that were passed to <c>AddKeyset</c>, at most one of each kind.</param>
    public static IServiceCollection AddColumnEncryption<TContext>(
        this IServiceCollection services, params IEnumerable<string> keysetNames)
        where TContext : DbContext
    {
        ArgumentNullException.ThrowIfNull(services);
        ArgumentNullException.ThrowIfNull(keysetNames);
        string[] names = [.. keysetNames];

        // The keysets are found only when a query needs them, so that 'dotnet ef' works on a machine that has no keys.
        services.AddSingleton(provider => new HostedKeys<TContext>(() => FindKeys(provider, names)));
        services.ConfigureDbContext<TContext>((provider, options) =>
        {
            HostedKeys<TContext> hosted = provider.GetRequiredService<HostedKeys<TContext>>();
            options.UseColumnEncryption(_ => hosted.Keys);
        });

        // A host validates options before it starts anything. Checking there needs no reference to the hosting packages.
        services.AddOptions<StartUpCheck<TContext>>()
            .Configure<IServiceProvider>((_, provider) => RequireKeysForModel<TContext>(provider))
            .ValidateOnStart();
        return services;
    }

    private static ColumnKeys FindKeys(IServiceProvider provider, string[] names) => new(names.Select(name =>
        provider.GetKeyedService<IKeysetSource>(name) ?? throw new InvalidOperationException(
            $"AddColumnEncryption names the keyset '{name}', but no call to AddKeyset has that name.")));

    private static void RequireKeysForModel<TContext>(IServiceProvider provider)
        where TContext : DbContext
    {
        AsyncServiceScope scope = provider.CreateAsyncScope();
        try
        {
            TContext context = scope.ServiceProvider.GetRequiredService<TContext>();
            ColumnKeys keys = EncryptionOptions.KeysOf(context);
            foreach (IReadOnlyProperty property in context.Model.AllProperties())
            {
                // This throws if the column's kind of keyset is missing.
                _ = property.Encryption()?.KeysetIn(keys);
            }
        }
        finally
        {
            // Dispose would throw if the context depends on a service that has only DisposeAsync. The thread pool runs
            // this so that waiting for it cannot deadlock a UI thread.
            Task.Run(() => scope.DisposeAsync().AsTask()).GetAwaiter().GetResult();
        }
    }

    private sealed class HostedKeys<TContext>(Func<ColumnKeys> find)
    {
        public ColumnKeys Keys => field ??= find();
    }

    private sealed class StartUpCheck<TContext>;
}
