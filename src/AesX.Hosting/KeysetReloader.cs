// The file is small, so each check reads all of it and compares the bytes. A file watcher, a size or a time would miss
// some changes: Kubernetes swaps a link to a folder, and the new file may have the same size and an older time. The bytes
// are remembered only after they have loaded, so a failed load is tried again at every check.

using AesX.Keysets;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace AesX.Hosting;

/// <summary>Loads one keyset when it is created, and then keeps the keyset up to date.</summary>
internal sealed partial class KeysetReloader : BackgroundService
{
    private readonly KeysetStore _store;
    private readonly ILogger _logger;
    private byte[] _loadedContent;
    private volatile string? _failure;

    /// <summary>Blocks until the keyset has loaded, so that no other service ever sees it without keys.</summary>
    public KeysetReloader(KeysetStore store, ILogger<ReloadingKeyset> logger)
    {
        (_store, _logger) = (store, logger);
        try
        {
            _loadedContent = store.ReadContent();
            Task<Keyset> loading = UnwrapInTimeAsync(_loadedContent, predecessor: null, CancellationToken.None);
            Keyset = new(loading.GetAwaiter().GetResult());
        }
        catch (Exception error)
        {
            throw new InvalidOperationException(
                $"The keyset '{store.Name}' cannot be loaded from {store.Path}. {error.Message}", error);
        }

        LogLoaded();
    }

    public ReloadingKeyset Keyset { get; }

    /// <summary>Why the last check failed, or null if the loaded keyset is the one in the file.</summary>
    public string? Failure => _failure;

    protected override async Task ExecuteAsync(CancellationToken stoppingToken)
    {
        using var timer = new PeriodicTimer(_store.Options.ReloadInterval);
        while (await timer.WaitForNextTickAsync(stoppingToken).ConfigureAwait(false))
        {
            try
            {
                await ReloadIfChangedAsync(stoppingToken).ConfigureAwait(false);
            }
            catch (Exception error) when (!stoppingToken.IsCancellationRequested)
            {
                // A failure that repeats at every check is logged only the first time.
                if (error.Message != _failure)
                {
                    LogFailed(_store.Name, _store.Path, error.Message);
                    _failure = error.Message;
                }
            }
        }
    }

    private async Task ReloadIfChangedAsync(CancellationToken stoppingToken)
    {
        byte[] content = _store.ReadContent();
        bool hasChanged = !content.SequenceEqual(_loadedContent);
        if (hasChanged)
        {
            Keyset.Current = await UnwrapInTimeAsync(content, Keyset.Current, stoppingToken).ConfigureAwait(false);
            _loadedContent = content;
        }

        if (hasChanged || _failure is not null)
        {
            LogLoaded();
            _failure = null;
        }
    }

    // Decryption runs on another thread, so that the timeout also holds if a KMS function blocks or ignores its token.
    private async Task<Keyset> UnwrapInTimeAsync(byte[] content, Keyset? predecessor, CancellationToken stoppingToken)
    {
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(stoppingToken);
        limit.CancelAfter(_store.Options.LoadTimeout);
        CancellationToken token = limit.Token;
        try
        {
            return await Task.Run(() => _store.UnwrapAsync(content, predecessor, token), token).WaitAsync(token)
                .ConfigureAwait(false);
        }
        catch (Exception) when (token.IsCancellationRequested)
        {
            stoppingToken.ThrowIfCancellationRequested();
            throw new TimeoutException(
                $"The master key gave no answer within the LoadTimeout of {_store.Options.LoadTimeout}.");
        }
    }

    private void LogLoaded()
    {
        uint[] enabled = KeysetHealthCheck.ListKeyIds(Keyset.Current, KeyStatus.Enabled);
        LogLoaded(_store.Name, _store.Path, Keyset.PrimaryKeyId, enabled);
    }

    [LoggerMessage(1, LogLevel.Information,
        "Loaded the keyset '{Name}' from {Path}. "
        + "Its primary key is {PrimaryKeyId}, and its enabled keys are {EnabledKeyIds}.")]
    private partial void LogLoaded(string name, string path, uint primaryKeyId, uint[] enabledKeyIds);

    [LoggerMessage(2, LogLevel.Error,
        "The keyset '{Name}' cannot be reloaded from {Path}, so the last good one stays in use. {Reason}")]
    private partial void LogFailed(string name, string path, string reason);
}
