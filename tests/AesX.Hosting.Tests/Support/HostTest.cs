using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.Logging;

namespace AesX.Hosting.Tests;

/// <summary>A test with a content root of its own, which holds a master key and the keyset "orders".</summary>
public abstract class HostTest : IDisposable
{
    private readonly List<IHost> _hosts = [];

    protected HostTest()
    {
        File.WriteAllText(PathOf("master.key"), Convert.ToHexStringLower(MasterKey) + "\n");
        Save(First);
    }

    protected string Root { get; } = Directory.CreateTempSubdirectory("aesx-hosting-").FullName;

    protected byte[] MasterKey { get; } = RandomNumberGenerator.GetBytes(32);

    protected Keyset First { get; } = Keyset.Create(KeysetKind.Randomized);

    protected string OrdersPath => PathOf("orders.keyset");

    protected Dictionary<string, string?> Settings { get; } = new()
    {
        ["Keysets:orders:Path"] = "orders.keyset",
        ["Keysets:orders:KeyFile"] = "master.key",
        ["Keysets:orders:ReloadInterval"] = "00:00:00.005",
    };

    internal RecordedLog Log { get; } = new();

    protected static CancellationToken Token => TestContext.Current.CancellationToken;

    public void Dispose()
    {
        _hosts.ForEach(host => host.Dispose());
        Directory.Delete(Root, recursive: true);
        GC.SuppressFinalize(this);
    }

    protected static Keyset Rotated(Keyset keyset) => keyset.AddKey(out uint id).Promote(id);

    protected static ReloadingKeyset KeysetOf(IHost host, string name = "orders") =>
        host.Services.GetRequiredKeyedService<ReloadingKeyset>(name);

    protected static KeysetStore StoreOf(IHost host) => host.Services.GetRequiredKeyedService<KeysetStore>("orders");

    protected static async Task<HealthReportEntry> HealthOf(IHost host) =>
        (await host.Services.GetRequiredService<HealthCheckService>().CheckHealthAsync(Token)).Entries["keyset:orders"];

    /// <summary>The limit only keeps a broken build from hanging.</summary>
    protected static async Task Until(Func<Task<bool>> condition)
    {
        using var limit = new CancellationTokenSource(TimeSpan.FromMinutes(1));
        while (!await condition())
        {
            await Task.Delay(2, limit.Token);
        }
    }

    protected static Task Until(Func<bool> condition) => Until(() => Task.FromResult(condition()));

    protected static Task UntilLoaded(IHost host, Keyset keyset) => Until(async () =>
        await HealthOf(host) is { Status: HealthStatus.Healthy } health
            && health.Data["primaryKeyId"].Equals(keyset.PrimaryKeyId));

    protected static Task UntilDegraded(IHost host, string cause) => Until(async () =>
        await HealthOf(host) is { Status: HealthStatus.Degraded } health
            && health.Description!.Contains(cause, StringComparison.Ordinal));

    protected string PathOf(string name) => Path.Combine(Root, name);

    protected byte[] Encode(Keyset keyset, byte[]? masterKey = null, string context = "")
    {
        using var cipher = new GcmCipher(masterKey ?? MasterKey);
        using var file = new MemoryStream();
        keyset.Write(file, cipher, keyset.Format, Encoding.UTF8.GetBytes(context));
        return file.ToArray();
    }

    protected void Save(Keyset keyset, string name = "orders.keyset") => Replace(name, Encode(keyset));

    /// <summary>By a rename, as the tool does it.</summary>
    protected void Replace(string name, byte[] content)
    {
        File.WriteAllBytes(PathOf("next"), content);
        File.Move(PathOf("next"), PathOf(name), overwrite: true);
    }

    protected IHost Build(Action<IServiceCollection>? add = null)
    {
        HostApplicationBuilder builder = Host.CreateEmptyApplicationBuilder(new() { ContentRootPath = Root });
        builder.ConfigureContainer(
            new DefaultServiceProviderFactory(new() { ValidateScopes = true, ValidateOnBuild = true }));
        builder.Configuration.AddInMemoryCollection(Settings);
        builder.Logging.AddProvider(Log);
        (add ?? (services => services.AddKeyset("orders")))(builder.Services);
        _hosts.Add(builder.Build());
        return _hosts[^1];
    }

    protected async Task<IHost> Start(Action<IServiceCollection>? add = null)
    {
        IHost host = Build(add);
        await host.StartAsync(Token);
        return host;
    }

    /// <summary>The message of the exception that stops the host.</summary>
    protected async Task<string> FailToStart(Action<IServiceCollection>? add = null) =>
        (await Assert.ThrowsAnyAsync<Exception>(() => Start(add))).Message;
}
