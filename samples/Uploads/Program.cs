// Stores uploads encrypted, and serves them with HTTP ranges. `aesx keyset` rotates its keys while it runs.
// It has no sign-in: whoever has an id can read that file.

using AesX.Hosting;
using AesX.Keysets;
using Microsoft.Extensions.Diagnostics.HealthChecks;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
builder.Services.AddKeyset("uploads");

WebApplication app = builder.Build();
ReloadingKeyset keyset = app.Services.GetRequiredKeyedService<ReloadingKeyset>("uploads");
string folder = Directory.CreateDirectory(Path.Combine(app.Environment.ContentRootPath, "data", "files")).FullName;

// The id is each file's context, so a file that is moved to another id does not open.
app.MapPost("/files", async (HttpRequest request, CancellationToken cancellation) =>
{
    var id = Guid.NewGuid();
    string partial = PathOf(id) + ".partial";
    try
    {
        await using (FileStream file = File.Create(partial))
        {
            await KeysetStreams.EncryptAsync(keyset, request.Body, file, id.ToByteArray(), cancellationToken: cancellation);

            // A slow upload may have begun under a key that is about to be retired. This also flushes the file to the disk.
            KeysetStreams.Rewrap(keyset, file, id.ToByteArray());
        }

        File.Move(partial, PathOf(id));
        return Results.Created($"/files/{id}", id);
    }
    finally
    {
        File.Delete(partial);
    }
});

// The stream can seek, so a range decrypts only its own chunks.
app.MapGet("/files/{id:guid}", async (Guid id, CancellationToken cancellation) => File.Exists(PathOf(id))
    ? Results.Stream(
        await KeysetStreams.OpenDecryptingAsync(
            keyset, Open(id, FileAccess.Read), id.ToByteArray(), cancellationToken: cancellation),
        enableRangeProcessing: true)
    : Results.NotFound());

// For the operator: the keys that this server has loaded, and moving every file's header to the primary key.
app.MapGet("/keys", (HealthCheckService health) => health.CheckHealthAsync());
app.MapPost("/keys/rewrap", () =>
{
    int rewrapped = 0;
    foreach (string path in Directory.EnumerateFiles(folder))
    {
        if (Guid.TryParse(Path.GetFileName(path), out Guid id))
        {
            using FileStream file = Open(id, FileAccess.ReadWrite);
            rewrapped += KeysetStreams.Rewrap(keyset, file, id.ToByteArray()) ? 1 : 0;
        }
    }

    return rewrapped;
});

await app.RunAsync();

string PathOf(Guid id) => Path.Combine(folder, $"{id}");

FileStream Open(Guid id, FileAccess access) => File.Open(PathOf(id), FileMode.Open, access, FileShare.ReadWrite);
