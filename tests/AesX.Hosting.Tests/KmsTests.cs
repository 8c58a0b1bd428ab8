namespace AesX.Hosting.Tests;

public class KmsTests : HostTest
{
    private readonly FakeKms _kms;

    public KmsTests()
    {
        _kms = new(MasterKey);
        Settings.Remove("Keysets:orders:KeyFile");
    }

    [Fact]
    public async Task TheFunctionsGetTheContext()
    {
        Settings["Keysets:orders:Context"] = "production";
        Assert.Contains("threw", await FailToStart(_kms.AddKeyset));
        Replace("orders.keyset", Encode(First, context: "production"));
        Assert.Equal(First.PrimaryKeyId, KeysetOf(await Start(_kms.AddKeyset)).PrimaryKeyId);
    }

    [Fact]
    public async Task AnUnchangedFileCostsNoCall()
    {
        IHost host = await Start(_kms.AddKeyset);

        // The two changes of health prove that the file was checked again.
        File.Move(OrdersPath, PathOf("away"));
        await UntilDegraded(host, "Could not find");
        File.Move(PathOf("away"), OrdersPath);
        await UntilLoaded(host, First);
        Assert.Equal(1, _kms.Calls);
    }

    [Fact]
    public async Task AnOutageIsRetriedWithNoFurtherChangeAndItsMessageIsNotLogged()
    {
        IHost host = await Start(_kms.AddKeyset);
        _kms.Trouble = () => throw new HttpRequestException("403 for token=hunter2");
        Keyset next = Rotated(First);
        Save(next);
        await Until(() => _kms.Calls > 5);
        HealthReportEntry health = await HealthOf(host);
        Assert.Equal((HealthStatus.Degraded, First.PrimaryKeyId), (health.Status, health.Data["primaryKeyId"]));

        _kms.Trouble = () => Task.CompletedTask;
        await UntilLoaded(host, next);
        Assert.Single(Log.Lines, line => line.StartsWith("Error", StringComparison.Ordinal));
        Assert.Contains("HttpRequestException", health.Description);
        Assert.DoesNotContain("hunter2", Log.Text + health.Description + health.Exception);
    }

    // The host logs the whole exception that stops it, with every inner exception.
    [Fact]
    public async Task AnOutageAtStartUpDoesNotLogItsMessage()
    {
        _kms.Trouble = () => throw new HttpRequestException("403 for token=hunter2");
        Exception error = await Assert.ThrowsAsync<InvalidOperationException>(() => Start(_kms.AddKeyset));
        Assert.Contains("Unwrap function threw System.Net.Http.HttpRequestException", error.Message);
        Assert.DoesNotContain("hunter2", error + Log.Text);
    }

    [Fact]
    public async Task TheClientsOwnTimeoutDoesNotEndReloading()
    {
        IHost host = await Start(_kms.AddKeyset);
        _kms.Trouble = () => throw new TaskCanceledException();
        Keyset next = Rotated(First);
        Save(next);
        await UntilDegraded(host, "TaskCanceledException");
        _kms.Trouble = () => Task.CompletedTask;
        await UntilLoaded(host, next);
        Assert.False(
            host.Services.GetRequiredService<IHostApplicationLifetime>().ApplicationStopping.IsCancellationRequested);
    }

    [Fact]
    public async Task AKmsThatNeverAnswersStopsTheStart()
    {
        Settings["Keysets:orders:LoadTimeout"] = "00:00:00.05";
        _kms.Trouble = () => new TaskCompletionSource().Task;
        Assert.Contains("no answer within the LoadTimeout", await FailToStart(_kms.AddKeyset));
    }

    [Fact]
    public async Task TheHostStopsCleanlyDuringACall()
    {
        IHost host = await Start(_kms.AddKeyset);
        _kms.Trouble = () => new TaskCompletionSource().Task;
        Save(Rotated(First));
        await Until(() => _kms.Calls == 2);
        await host.StopAsync(Token);
        Assert.DoesNotContain("Error", Log.Text);
    }

    [Fact]
    public async Task AKeyFileBesideTheFunctionsIsRefused()
    {
        Settings["Keysets:orders:KeyFile"] = "master.key";
        Assert.Contains("exactly one master key", await FailToStart(_kms.AddKeyset));
    }
}
