using AesX.Keysets;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Diagnostics.HealthChecks;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

namespace AesX.Hosting;

/// <summary>Adds keysets to a host's services.</summary>
public static class KeysetServiceCollectionExtensions
{
    /// <summary>
    /// Adds the keyset that the configuration section <c>Keysets:NAME</c> describes. The host loads it before it starts
    /// anything, and reloads it when its file changes. A <see cref="ReloadingKeyset"/> and a <see cref="KeysetStore"/> are
    /// then services with the name as their key, and the health check <c>keyset:NAME</c> tells which keys are loaded.
    /// </summary>
    /// <param name="services">The host's services.</param>
    /// <param name="name">The keyset's name.</param>
    /// <param name="kind">The kind that the application needs. A file of the other kind is refused.</param>
    /// <returns>A builder for the settings that are given in code, such as the functions of a KMS.</returns>
    /// <exception cref="InvalidOperationException">A keyset with this name has already been added.</exception>
    public static OptionsBuilder<KeysetOptions> AddKeyset(
        this IServiceCollection services, string name, KeysetKind kind = KeysetKind.Randomized)
    {
        ArgumentNullException.ThrowIfNull(services);
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (services.Any(service => service.ServiceType == typeof(KeysetStore) && name.Equals(service.ServiceKey)))
        {
            throw new InvalidOperationException($"The keyset '{name}' has already been added.");
        }

        services.AddKeyedSingleton(name, (provider, _) => CreateStore(provider, name, kind));
        services.AddKeyedSingleton(name, (provider, _) => new KeysetReloader(
            provider.GetRequiredKeyedService<KeysetStore>(name), provider.GetRequiredService<ILogger<ReloadingKeyset>>()));
        services.AddKeyedSingleton(name, (provider, _) => Reloader(provider).Keyset);
        services.AddKeyedSingleton<IKeysetSource>(name, (provider, _) => Reloader(provider).Keyset);

        // The host creates all of its hosted services before it starts the first, so a failed load stops the server too.
        services.AddSingleton<IHostedService>(Reloader);
        services.AddHealthChecks().Add(new HealthCheckRegistration(
            $"keyset:{name}", provider => new KeysetHealthCheck(Reloader(provider)),
            failureStatus: null, tags: ["keyset"]));
        return AddOptions(services, name);

        KeysetReloader Reloader(IServiceProvider provider) => provider.GetRequiredKeyedService<KeysetReloader>(name);
    }

    private static OptionsBuilder<KeysetOptions> AddOptions(IServiceCollection services, string name)
    {
        string section = $"Keysets:{name}";
        return services.AddOptions<KeysetOptions>(name)
            .Configure<IConfiguration>((options, configuration) =>
                configuration.GetSection(section).Bind(options, binder => binder.ErrorOnUnknownConfiguration = true))
            .Validate(options => !string.IsNullOrEmpty(options.Path),
                $"The configuration has no {section}:Path, which names the keyset's file")
            .Validate(MasterKey.IsNamedOnceIn,
                $"{section} needs exactly one master key: KeyFile, DataProtection, or an Unwrap function in code")
            .Validate(options => IsInRange(options.ReloadInterval) && IsInRange(options.LoadTimeout),
                $"In {section}, ReloadInterval and LoadTimeout must be from 1 ms to one hour. Write 5 seconds as 00:00:05");

        // The upper limit also catches a bare number, which .NET reads as days.
        static bool IsInRange(TimeSpan time) => time >= TimeSpan.FromMilliseconds(1) && time <= TimeSpan.FromHours(1);
    }

    private static KeysetStore CreateStore(IServiceProvider provider, string name, KeysetKind kind)
    {
        KeysetOptions options = provider.GetRequiredService<IOptionsMonitor<KeysetOptions>>().Get(name);
        string root = provider.GetRequiredService<IHostEnvironment>().ContentRootPath;
        return new(name, kind, Path.GetFullPath(options.Path!, root), MasterKey.From(options, root, provider), options);
    }
}
