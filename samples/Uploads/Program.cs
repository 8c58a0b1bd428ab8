// Stores uploads encrypted, and serves them with HTTP ranges. It has no sign-in: whoever has an id can read that file.

using AesX;

WebApplication app = WebApplication.Create(args);
if (app.Configuration["UPLOADS_KEY"] is not { Length: 64 } hex || !hex.All(char.IsAsciiHexDigit))
{
    Console.Error.WriteLine("Set UPLOADS_KEY to 64 hex digits, as `aesx keygen` prints them.");
    return 1;
}

byte[] key = Convert.FromHexString(hex);
string folder = Directory.CreateDirectory(app.Configuration["folder"] ?? "uploads").FullName;

// The id is each file's context, so one that is moved to another id does not open.
app.MapPost("/files", async (HttpRequest request, CancellationToken cancellation) =>
{
    var id = Guid.NewGuid();
    string path = Path.Combine(folder, $"{id}"), partial = path + ".partial";
    try
    {
        await using (FileStream file = File.Create(partial))
        {
            await Cobblestone.EncryptAsync(key, request.Body, file, id.ToByteArray(), cancellationToken: cancellation);
            file.Flush(flushToDisk: true);
        }

        File.Move(partial, path);
        return Results.Created($"/files/{id}", id);
    }
    finally
    {
        File.Delete(partial);
    }
});

// The stream can seek, so a range decrypts only its own chunks.
app.MapGet("/files/{id:guid}", async (Guid id, CancellationToken cancellation) => Path.Combine(folder, $"{id}") is var path && File.Exists(path)
    ? Results.Stream(await DecryptingStream.OpenAsync(key, File.OpenRead(path), id.ToByteArray(), cancellationToken: cancellation), enableRangeProcessing: true)
    : Results.NotFound());

await app.RunAsync();
return 0;
