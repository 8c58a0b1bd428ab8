using Microsoft.AspNetCore.DataProtection;

namespace AesX.Hosting.Tests;

public class StoreTests : HostTest
{
    [Theory]
    [InlineData("key file")]
    [InlineData("Data Protection")]
    [InlineData("KMS")]
    public async Task AnOperatorCreatesAndRotatesAKeysetUnderAnyMasterKey(string source)
    {
        Action<IServiceCollection>? add =
            source == "KMS" ? UseKms(new(MasterKey)) : source == "key file" ? null : UseRing("shop");
        Settings["Keysets:orders:Context"] = "production";
        File.Delete(OrdersPath);
        KeysetStore store = StoreOf(Build(add));
        await store.CreateAsync(First, Token);
        IHost server = await Start(add);
        byte[] old = KeysetOf(server).Seal("old"u8);

        uint id = 0;
        await store.ChangeAsync(keyset => keyset.AddKey(out id), Token);
        await store.ChangeAsync(keyset => keyset.Promote(id), Token);
        await Until(() => KeysetOf(server).PrimaryKeyId == id);
        IHost restarted = await Start(add);
        Assert.Equal("old"u8, KeysetOf(restarted).Open(old));

        Settings["Keysets:orders:Context"] = "staging";
        Assert.Contains("cannot be loaded", await FailToStart(add));
    }

    [Fact]
    public async Task DataProtectionNeedsItsServicesAndTheSameApplicationName()
    {
        File.Delete(OrdersPath);
        await StoreOf(Build(UseRing("shop"))).CreateAsync(First, Token);
        Assert.Contains("application name", await FailToStart(UseRing("another")));
        Assert.Contains("AddDataProtection", await FailToStart());
    }

    // This pins the purposes, on which every stored keyset depends.
    [Fact]
    public async Task DataProtectionsPurposesAreTheDocumentedOnes()
    {
        IHost host = Build(UseRing("shop"));
        IDataProtector protector = host.Services.GetDataProtector("AesX.Hosting.Keyset.v1", "");
        using (FileStream file = File.Create(OrdersPath))
        {
            await First.WriteAsync(
                file, (keys, _) => Task.FromResult(protector.Protect(keys.ToArray())), cancellationToken: Token);
        }

        Assert.Equal(First.PrimaryKeyId, KeysetOf(host).PrimaryKeyId);
    }

    [Fact]
    public async Task ARefusedWriteLeavesTheFileAlone()
    {
        byte[] before = File.ReadAllBytes(OrdersPath);
        KeysetStore store = StoreOf(Build());
        await Assert.ThrowsAsync<IOException>(() => store.CreateAsync(Keyset.Create(KeysetKind.Randomized), Token));
        await Assert.ThrowsAsync<InvalidDataException>(
            () => store.ChangeAsync(_ => Keyset.Create(KeysetKind.Randomized), Token));
        await Assert.ThrowsAsync<InvalidDataException>(
            () => store.CreateAsync(Keyset.Create(KeysetKind.Deterministic), Token));

        Settings.Remove("Keysets:orders:KeyFile");
        await Assert.ThrowsAsync<CryptographicException>(() => WithWrap(new FakeKms(new byte[32]).Encrypt));
        Assert.Contains("Wrap", (await Assert.ThrowsAsync<InvalidOperationException>(() => WithWrap(null))).Message);

        Assert.Equal(before, File.ReadAllBytes(OrdersPath));
        Assert.Empty(Directory.GetFiles(Root, "*.partial"));

        Task WithWrap(MasterKeyFunction? wrap) => StoreOf(Build(services => services.AddKeyset("orders")
            .Configure(options => (options.Wrap, options.Unwrap) = (wrap, new FakeKms(MasterKey).Decrypt))))
            .ChangeAsync(Rotated, Token);
    }

    [Fact]
    public async Task AChangeCannotDropAnEnabledKey()
    {
        Save(First.AddKey(out uint id));
        KeysetStore store = StoreOf(Build());

        Exception error = await Assert.ThrowsAsync<InvalidDataException>(() => store.ChangeAsync(_ => First, Token));
        Assert.Contains($"lacks key {id}", error.Message);
        Assert.Equal(2, KeysetOf(Build()).Keys.Count);
    }

    [Fact]
    public async Task TwoChangesAtOnceLoseNoKey()
    {
        var kms = new FakeKms(MasterKey);
        var answer = new TaskCompletionSource();
        kms.Trouble = () => answer.Task;
        Task slow = StoreOf(Build(UseKms(kms))).ChangeAsync(Rotated, Token);
        await Until(() => kms.Calls == 1);
        await Assert.ThrowsAsync<IOException>(() => StoreOf(Build(UseKms(new(MasterKey)))).ChangeAsync(Rotated, Token));

        // The tool takes no part in that lock.
        Keyset fromTheTool = Rotated(First);
        Save(fromTheTool);
        answer.SetResult();
        Assert.Contains("Another program", (await Assert.ThrowsAsync<IOException>(() => slow)).Message);
        Assert.Equal(fromTheTool.PrimaryKeyId, KeysetOf(Build(kms.AddKeyset)).PrimaryKeyId);
    }

    [Fact]
    [System.Runtime.Versioning.SupportedOSPlatform("linux")]
    public async Task ANewFileIsPrivateAndAChangeKeepsTheModeAndTheLink()
    {
        Prerequisite.Linux();
        const UnixFileMode Private = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        File.Delete(OrdersPath);
        KeysetStore store = StoreOf(Build());
        await store.CreateAsync(First, Token);
        Assert.Equal(Private, File.GetUnixFileMode(store.Path));

        File.Move(OrdersPath, PathOf("real"));
        File.CreateSymbolicLink(OrdersPath, "real");
        File.SetUnixFileMode(PathOf("real"), Private | UnixFileMode.GroupRead);
        await store.ChangeAsync(Rotated, Token);
        Assert.Equal("real", new FileInfo(OrdersPath).LinkTarget);
        Assert.Equal(Private | UnixFileMode.GroupRead, File.GetUnixFileMode(PathOf("real")));
        Assert.Equal(2, KeysetOf(Build()).Keys.Count);
    }

    [Fact]
    public async Task AChangeFollowsARelativeLinkInALinkedFolderAndRefusesALoop()
    {
        Prerequisite.Linux();
        Directory.CreateDirectory(PathOf("releases/5"));
        Directory.CreateSymbolicLink(PathOf("current"), "releases/5/");
        File.CreateSymbolicLink(PathOf("releases/5/orders.keyset"), "../../orders.keyset");
        File.CreateSymbolicLink(PathOf("loop"), "loop");

        Settings["Keysets:orders:Path"] = "current/orders.keyset";
        await StoreOf(Build()).ChangeAsync(Rotated, Token);
        Settings["Keysets:orders:Path"] = "orders.keyset";
        Assert.Equal(2, KeysetOf(Build()).Keys.Count);

        Settings["Keysets:orders:Path"] = "loop";
        Exception error = await Assert.ThrowsAsync<IOException>(() => StoreOf(Build()).ChangeAsync(Rotated, Token));
        Assert.Contains("form a loop", error.Message);
    }

    private Action<IServiceCollection> UseKms(FakeKms kms)
    {
        Settings.Remove("Keysets:orders:KeyFile");
        return kms.AddKeyset;
    }

    private Action<IServiceCollection> UseRing(string applicationName)
    {
        Settings.Remove("Keysets:orders:KeyFile");
        Settings["Keysets:orders:DataProtection"] = "true";
        return services =>
        {
            services.AddKeyset("orders");
            services.AddDataProtection().SetApplicationName(applicationName).PersistKeysToFileSystem(new(PathOf("ring")));
        };
    }
}
