using AesX.Keysets;
using Microsoft.Extensions.Diagnostics.HealthChecks;

namespace AesX.Hosting;

/// <summary>Tells which keys are loaded. It answers from memory, and so reads no file and no table.</summary>
internal sealed class KeysetHealthCheck(KeysetReloader reloader) : IHealthCheck
{
    public static uint[] ListKeyIds(Keyset keyset, KeyStatus status) =>
        [.. keyset.Keys.Where(key => key.Status == status).Select(key => key.Id)];

    // A server whose reload fails still works, so it is degraded. Restarting it as unhealthy would take it down for good.
    public Task<HealthCheckResult> CheckHealthAsync(
        HealthCheckContext context, CancellationToken cancellationToken = default)
    {
        string? failure = reloader.Failure;
        Keyset keyset = reloader.Keyset.Current;
        Dictionary<string, object> data = new()
        {
            ["primaryKeyId"] = keyset.PrimaryKeyId,
            ["enabledKeyIds"] = ListKeyIds(keyset, KeyStatus.Enabled),
            ["disabledKeyIds"] = ListKeyIds(keyset, KeyStatus.Disabled),
        };
        return Task.FromResult(failure is null
            ? HealthCheckResult.Healthy(data: data)
            : HealthCheckResult.Degraded($"The last good keyset is in use. {failure}", data: data));
    }
}
