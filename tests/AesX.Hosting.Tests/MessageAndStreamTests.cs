namespace AesX.Hosting.Tests;

public class MessageAndStreamTests : HostTest
{
    [Fact]
    public void NoServiceOrPublicMemberHandsOutKeysThatCouldGoStale()
    {
        IHost host = Build();
        Assert.Null(host.Services.GetKeyedService<Keyset>("orders"));
        Assert.IsNotAssignableFrom<IDisposable>(KeysetOf(host));
        Assert.DoesNotContain(typeof(ReloadingKeyset).GetMethods(), method => method.ReturnType == typeof(Keyset));
    }

    [Fact]
    public void TheMaxSealedLengthIsThatOfTheLongestTypeOfKey()
    {
        Assert.Equal(
            Enum.GetValues<KeyType>().Max(type => Keyset.Create(type).GetSealedLength(10)),
            ReloadingKeyset.GetMaxSealedLength(10));
        Assert.Throws<ArgumentOutOfRangeException>(() => ReloadingKeyset.GetMaxSealedLength(int.MaxValue));
    }

    [Fact]
    public void SpanMethodsPassTheirAssociatedDataOn()
    {
        ReloadingKeyset keyset = KeysetOf(Build());
        byte[] message = new byte[ReloadingKeyset.GetMaxSealedLength(4)], opened = new byte[4];
        Assert.Equal(message.Length, keyset.SealInto("note"u8, message, "label"u8));
        Assert.Equal("note"u8, First.Open(message, "label"u8));
        Assert.Equal("note"u8, keyset.Open(message, "label"u8));
        Assert.Equal("note"u8, opened.AsSpan(0, keyset.OpenInto(message, opened, "label"u8)));
        Assert.True(keyset.TryOpenInto(message, opened, out int length, out uint keyId, "label"u8));
        Assert.Equal((4, First.PrimaryKeyId), (length, keyId));
    }

    [Fact]
    public void ASearchGetsAMessageForEachEnabledKey()
    {
        Keyset first = Keyset.Create(KeysetKind.Deterministic), second = Rotated(first), third = Rotated(second);
        Save(third.Disable(first.PrimaryKeyId));
        ReloadingKeyset keyset = KeysetOf(Build(services => services.AddKeyset("orders", KeysetKind.Deterministic)));

        byte[] newest = third.SealDeterministically("ann"u8, "email"u8);
        byte[] room = new byte[ReloadingKeyset.GetMaxSealedLength(3)];
        Assert.Equal(
            [second.SealDeterministically("ann"u8, "email"u8), newest],
            keyset.SealDeterministicallyUnderEachKey("ann"u8, "email"u8));
        Assert.Equal(newest, keyset.SealDeterministically("ann"u8, "email"u8));
        Assert.Equal(newest, room[..keyset.SealDeterministicallyInto("ann"u8, room, "email"u8)]);
    }

    [Fact]
    public async Task AnOpenStreamOutlivesTheKeyThatOpenedIt()
    {
        IHost host = await Start();
        ReloadingKeyset keyset = KeysetOf(host);
        byte[] plaintext = RandomNumberGenerator.GetBytes(300_000);
        byte[] old = KeysetStreams.Encrypt(keyset, plaintext), read = [.. old];
        using Stream download = KeysetStreams.OpenDecrypting(keyset, new MemoryStream(old), cancellationToken: Token);
        download.ReadExactly(read.AsSpan(0, 10));

        Keyset next = Rotated(First).Disable(First.PrimaryKeyId);
        Save(next);
        await UntilLoaded(host, next);
        GC.Collect();
        GC.WaitForPendingFinalizers();

        download.ReadExactly(read.AsSpan(10, plaintext.Length - 10));
        Assert.Equal(plaintext, read[..plaintext.Length]);
        Assert.Equal(plaintext, KeysetStreams.Decrypt(next, KeysetStreams.Encrypt(keyset, plaintext)));
        Assert.Throws<AuthenticationTagMismatchException>(() => KeysetStreams.Decrypt(keyset, old));
    }
}
