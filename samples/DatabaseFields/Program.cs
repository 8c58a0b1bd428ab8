// Stores customers with encrypted columns, and finds them by e-mail address. `aesx keyset` rotates its keys while it runs.
// It has no sign-in: whoever can reach it can do all of that.

using System.Text.Json.Serialization;
using AesX.EntityFrameworkCore;
using AesX.Hosting;
using AesX.Keysets;
using DatabaseFields;
using Microsoft.EntityFrameworkCore;
using Microsoft.Extensions.Diagnostics.HealthChecks;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
builder.Services.AddDbContextPool<Shop>(options => options.UseSqlite(builder.Configuration.GetConnectionString("Shop")));
builder.Services.AddKeyset("columns");
builder.Services.AddKeyset("search", KeysetKind.Deterministic);
builder.Services.AddColumnEncryption<Shop>("columns", "search");
builder.Services.ConfigureHttpJsonOptions(json => json.SerializerOptions.Converters.Add(new JsonStringEnumConverter()));

// At Information, ASP.NET Core logs each URL, and so the address that is searched for.
builder.Logging.AddFilter("Microsoft", LogLevel.Warning).AddFilter("Microsoft.Hosting", LogLevel.Information);

WebApplication app = builder.Build();
using (IServiceScope scope = app.Services.CreateScope())
{
    await scope.ServiceProvider.GetRequiredService<Shop>().Database.EnsureCreatedAsync();
}

app.MapPost("/customers", async (Customer posted, Shop shop, CancellationToken cancellation) =>
{
    if (string.IsNullOrEmpty(posted.Email))
    {
        return Results.BadRequest("A customer needs an email.");
    }

    Customer customer = shop.Add(posted with { Id = 0 }).Entity;
    await shop.SaveChangesAsync(cancellation);
    return Results.Ok(customer);
});

app.MapPut("/customers/{id:int}/iban", async (int id, string iban, Shop shop, CancellationToken cancellation) =>
    await shop.Customers.Where(customer => customer.Id == id)
        .ExecuteUpdateAsync(set => set.SetProperty(customer => customer.Iban, iban), cancellation) > 0
        ? Results.NoContent()
        : Results.NotFound());

app.MapGet("/customers", (string email, Shop shop, CancellationToken cancellation) =>
    shop.Customers.Where(customer => customer.Email == email).OrderBy(customer => customer.Id).ToListAsync(cancellation));

// For the operator: the keys that this server has loaded, re-encryption, and how many rows each key still has.
app.MapGet("/keys", (HealthCheckService health) => health.CheckHealthAsync());
app.MapPost("/keys/reencrypt", (Shop shop) => shop.Database.ReencryptAsync());
app.MapGet("/keys/rows", (Shop shop) => shop.Database.CountRowsByKeyAsync());

await app.RunAsync();
