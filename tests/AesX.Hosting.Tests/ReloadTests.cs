using System.Runtime.CompilerServices;
using System.Text.Json;

namespace AesX.Hosting.Tests;

public class ReloadTests : HostTest
{
    [Fact]
    public async Task AKeysetThatWasInjectedOnceFollowsAWholeRotation()
    {
        IHost host = await Start();
        ReloadingKeyset kept = KeysetOf(host);
        byte[] old = kept.Seal("old"u8);

        Keyset added = First.AddKey(out uint id), promoted = added.Promote(id);
        Save(added);
        await Until(() => kept.Keys.Count == 2);
        Assert.Equal("ahead"u8, kept.Open(promoted.Seal("ahead"u8)));

        Save(promoted);
        await UntilLoaded(host, promoted);
        Assert.True(Keyset.TryGetKeyId(kept.Seal("new"u8), out uint sealer) && sealer == id);
        Assert.Equal("old"u8, kept.Open(old));

        Save(promoted.Disable(First.PrimaryKeyId));
        await Until(() => kept.Keys[0].Status == KeyStatus.Disabled);
        Assert.Throws<AuthenticationTagMismatchException>(() => kept.Open(old));
        Assert.Equal(
            $$"""{"primaryKeyId":{{id}},"enabledKeyIds":[{{id}}],"disabledKeyIds":[{{First.PrimaryKeyId}}]}""",
            JsonSerializer.Serialize((await HealthOf(host)).Data));
    }

    // Kubernetes mounts each file as a link into ..data, and swaps that link to a new folder by a rename.
    [Fact]
    public async Task ASwappedLinkIsSeenDespiteAnEqualSizeAndAnOlderTime()
    {
        Prerequisite.Linux();
        Keyset added = First.AddKey(out uint id), promoted = added.Promote(id);
        File.Delete(OrdersPath);
        File.CreateSymbolicLink(OrdersPath, "..data/orders.keyset");
        Mount("..first", added, new DateTime(2020, 1, 1));
        IHost host = await Start();

        Mount("..second", promoted, new DateTime(2010, 1, 1));
        await UntilLoaded(host, promoted);
        Assert.Equal(id, KeysetOf(host).PrimaryKeyId);

        void Mount(string folder, Keyset keyset, DateTime time)
        {
            string file = Path.Combine(Directory.CreateDirectory(PathOf(folder)).FullName, "orders.keyset");
            File.WriteAllText(file, Encoding.UTF8.GetString(Encode(keyset)).PadRight(4096));
            File.SetLastWriteTimeUtc(file, time);
            File.Delete(PathOf("..data"));
            Directory.CreateSymbolicLink(PathOf("..data"), folder);
        }
    }

    [Theory]
    [InlineData("half-written", "JSON is broken")]
    [InlineData("empty", "is empty")]
    [InlineData("missing", "Could not find")]
    [InlineData("huge", "over the limit")]
    [InlineData("under another master key", "The master key or the Context is wrong")]
    [InlineData("unprotected", "not under a master key")]
    [InlineData("of the other kind", "is Deterministic")]
    [InlineData("another keyset", "lacks key")]
    public async Task ABrokenFileLeavesTheLastGoodKeysetInUse(string fault, string cause)
    {
        IHost host = await Start();
        Keyset next = Rotated(First);
        using var plain = new MemoryStream();
        next.WriteUnprotected(plain);
        if (fault == "missing")
        {
            File.Delete(OrdersPath);
        }
        else
        {
            Replace("orders.keyset", fault switch
            {
                "half-written" => Encode(next)[..200],
                "empty" => [],
                "huge" => new byte[2 << 20],
                "under another master key" => Encode(next, new byte[32]),
                "unprotected" => plain.ToArray(),
                "of the other kind" => Encode(Keyset.Create(KeysetKind.Deterministic)),
                _ => Encode(Keyset.Create(KeysetKind.Randomized)),
            });
        }

        await UntilDegraded(host, cause);
        Assert.Equal("still"u8, First.Open(KeysetOf(host).Seal("still"u8)));
        string told = Log.Text + (await HealthOf(host)).Description;

        Save(next);
        await UntilLoaded(host, next);
        Assert.Contains(cause, Assert.Single(Log.Lines, line => line.StartsWith("Error", StringComparison.Ordinal)));

        // A key has at least 22 characters in hex or base64, and nothing else in these messages is such a long word.
        Assert.DoesNotMatch("[A-Za-z0-9+]{22}", told.Replace(Root, "", StringComparison.Ordinal));
    }

    [Fact]
    public async Task AFileFromBeforeAPromotionIsRefusedUntilTheNewerOneIsBack()
    {
        Keyset next = Rotated(First);
        Save(next);
        byte[] good = File.ReadAllBytes(OrdersPath);
        IHost host = await Start();

        Save(First);
        await UntilDegraded(host, $"lacks key {next.PrimaryKeyId}");
        Assert.Equal(next.PrimaryKeyId, KeysetOf(host).PrimaryKeyId);

        Replace("orders.keyset", good);
        await UntilLoaded(host, next);
    }

    // Data can be under an enabled key that is not this server's primary key: another server may have promoted the key
    // already, or the key was imported.
    [Theory]
    [InlineData("added")]
    [InlineData("imported")]
    public async Task AnOlderFileThatLacksAnEnabledKeyIsRefused(string origin)
    {
        Keyset newer = origin == "added" ? First.AddKey(out uint id) : First.ImportKey(new byte[32], KeyType.Gcm, out id);
        byte[] message = newer.Promote(id).Seal("stored"u8);
        Save(newer);
        IHost host = await Start();

        Save(First);
        await UntilDegraded(host, $"lacks key {id}");
        Assert.Equal("stored"u8, KeysetOf(host).Open(message));
    }

    // Tink's tools can delete a key from a keyset.
    [Fact]
    public async Task AFileMayLackADisabledKey()
    {
        Save(First.AddKey(out uint id).Disable(id));
        IHost host = await Start();

        Save(First);
        await Until(() => KeysetOf(host).Keys.Count == 1);
        Assert.Equal(HealthStatus.Healthy, (await HealthOf(host)).Status);
    }

    [Fact]
    public async Task ANewMasterKeyMayArriveAfterItsKeyset()
    {
        IHost host = await Start();
        (Keyset next, byte[] newMasterKey) = (Rotated(First), RandomNumberGenerator.GetBytes(16));
        Replace("orders.keyset", Encode(next, newMasterKey));
        await UntilDegraded(host, "master key");

        Replace("master.key", Encoding.ASCII.GetBytes(Convert.ToHexString(newMasterKey)));
        await UntilLoaded(host, next);
        Assert.Equal("new"u8, next.Open(KeysetOf(host).Seal("new"u8)));
    }

    [Fact]
    public async Task AReplacedKeysetWorksWhileItIsUsedAndIsThenCollected()
    {
        IHost host = await Start();
        var user = new StrongBox<Keyset?>();
        WeakReference replaced = Borrow(KeysetOf(host), user);
        Keyset next = Rotated(First);
        Save(next);
        await UntilLoaded(host, next);

        GC.Collect();
        GC.WaitForPendingFinalizers();
        UseAndReturn(user);
        await Until(() =>
        {
            GC.Collect();
            return !replaced.IsAlive;
        });

        [MethodImpl(MethodImplOptions.NoInlining)]
        static WeakReference Borrow(IKeysetSource source, StrongBox<Keyset?> user) => new(user.Value = source.Current);

        [MethodImpl(MethodImplOptions.NoInlining)]
        void UseAndReturn(StrongBox<Keyset?> user)
        {
            Assert.Equal("late"u8, next.Open(user.Value!.Seal("late"u8)));
            user.Value = null;
        }
    }

    [Fact]
    public async Task NoCallFailsWhileKeysetsAreReplacedAndCollected()
    {
        IHost host = await Start();
        ReloadingKeyset keyset = KeysetOf(host);
        using var done = new CancellationTokenSource();
        Task calls = Task.Factory.StartNew(() =>
        {
            while (!done.IsCancellationRequested)
            {
                Assert.Equal("busy"u8, keyset.Open(keyset.Seal("busy"u8)));
            }
        }, Token, TaskCreationOptions.LongRunning, TaskScheduler.Default);

        for (Keyset next = First; next.Keys.Count < 15;)
        {
            Save(next = Rotated(next));
            await UntilLoaded(host, next);
            GC.Collect();
        }

        await done.CancelAsync();
        await calls;
    }
}
