using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.Logging;

namespace AesX.Hosting.Tests;

public class StartUpTests : HostTest
{
    [Fact]
    public void TheKeysetIsReadyBeforeTheHostStarts() =>
        Assert.Equal("note"u8, First.Open(KeysetOf(Build()).Seal("note"u8, "orders"u8), "orders"u8));

    [Fact]
    public void FullPathsAndKeyFilesInOtherFormsWork()
    {
        File.WriteAllText(
            PathOf("master.key"), $"# for orders\r\n{Convert.ToBase64String(MasterKey)}\r\n", Encoding.Unicode);
        (Settings["Keysets:orders:Path"], Settings["Keysets:orders:KeyFile"]) = (OrdersPath, PathOf("master.key"));
        Assert.Equal(First.PrimaryKeyId, KeysetOf(Build()).PrimaryKeyId);
    }

    [Theory]
    [InlineData("Path", "", "no Keysets:orders:Path")]
    [InlineData("Path", "absent.keyset", "absent.keyset")]
    [InlineData("Path", "master.key", "not a keyset")]
    [InlineData("KeyFile", "", "exactly one master key")]
    [InlineData("KeyFile", "absent.key", "KeyFile names cannot be read")]
    [InlineData("KeyFile", "orders.keyset", "holds no master key")]
    [InlineData("DataProtection", "true", "exactly one master key")]
    [InlineData("Context", "staging", "the Context is wrong")]
    [InlineData("Contxt", "production", "Contxt")]
    [InlineData("ReloadInterval", "5", "00:00:05")]
    [InlineData("ReloadInterval", "00:00:00", "00:00:05")]
    [InlineData("ReloadInterval", "5s", "Keysets:orders:ReloadInterval")]
    [InlineData("LoadTimeout", "-00:00:01", "LoadTimeout")]
    public async Task AWrongSettingStopsTheHost(string setting, string value, string cause)
    {
        Settings[$"Keysets:orders:{setting}"] = value;
        Assert.Contains(cause, await FailToStart());
    }

    // A host has no setting for a keyset with no master key, so the message must say how to give it one.
    [Fact]
    public async Task AnUnprotectedKeysetStopsTheHost()
    {
        using var plain = new MemoryStream();
        First.WriteUnprotected(plain);
        Replace("orders.keyset", plain.ToArray());
        Assert.Contains("aesx keyset rewrap", await FailToStart());
    }

    [Fact]
    public async Task AMisspeltSectionIsNamed() =>
        Assert.Contains("no Keysets:order:Path", await FailToStart(services => services.AddKeyset("order")));

    [Fact]
    public async Task TheOtherKindStopsTheHost() => Assert.Contains(
        "is Randomized, but AddKeyset asks for the kind Deterministic",
        await FailToStart(services => services.AddKeyset("orders", KeysetKind.Deterministic)));

    [Fact]
    public async Task AKeyInPlaceOfItsPathIsNotQuoted()
    {
        string key = Settings["Keysets:orders:KeyFile"] = Convert.ToHexStringLower(MasterKey);
        Exception error = await Assert.ThrowsAsync<InvalidOperationException>(() => Start());
        Assert.Contains($"a relative path starts at {Root}", error.Message);
        Assert.DoesNotContain(key, error + Log.Text);
    }

    [Fact]
    public async Task TheContextIsTheMasterKeysAssociatedData()
    {
        Replace("orders.keyset", Encode(First, context: "prod-zürich"));
        Assert.Contains("the Context is wrong", await FailToStart());
        Settings["Keysets:orders:Context"] = "prod-zürich";
        Assert.Equal(First.PrimaryKeyId, KeysetOf(await Start()).PrimaryKeyId);
    }

    [Fact]
    public void ANameCanBeAddedOnlyOnce()
    {
        var services = new ServiceCollection();
        services.AddKeyset("orders");
        Assert.Throws<InvalidOperationException>(() => services.AddKeyset("orders", KeysetKind.Deterministic));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task AWebServerListensOnlyWithTheRightKey(bool isRight)
    {
        Replace("orders.keyset", Encode(First, isRight ? MasterKey : new byte[32]));
        WebApplicationBuilder builder =
            WebApplication.CreateSlimBuilder(new WebApplicationOptions { ContentRootPath = Root });
        builder.WebHost.UseUrls("http://127.0.0.1:0");
        builder.Configuration.AddInMemoryCollection(Settings);
        builder.Logging.ClearProviders().AddProvider(Log);
        builder.Services.AddKeyset("orders");
        await using WebApplication app = builder.Build();

        Exception? error = await Record.ExceptionAsync(() => app.StartAsync(Token));
        Assert.Equal(isRight, error is null);
        Assert.Equal(isRight, Log.Text.Contains("Now listening", StringComparison.Ordinal));
    }
}
