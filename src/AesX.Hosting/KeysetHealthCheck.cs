using AesX.Keysets;
using Microsoft.Extensions.Diagnostics.HealthChecks;

namespace AesX.Hosting;

/// <summary>Tells which keys are loaded. It answers from memory, and so reads no file and no table.</summary>
internal sealed class KeysetHealthCheck(KeysetReloader reloader) : IHealthCheck
{
    public static uint[] ListKeyIds(Keyset keyset, KeyStatus status) =>
        [.. keyset.Keys.Where(key => key.Status == status).Select(key => key.Id)];

    // After a failed reload the server still works with its last good keyset, so it is only Degraded. An orchestrator
    // would restart an Unhealthy server, which would then fail to load the keyset and stay down.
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
