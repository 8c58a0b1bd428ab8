// Measures AesX.EntityFrameworkCore on a temporary SQLite file, or in a temporary schema of a PostgreSQL database.

using AesX.ColumnSpeed;
using AesX.EntityFrameworkCore;
using AesX.Keysets;
using Microsoft.EntityFrameworkCore;
using Npgsql;

bool isQuick = args is ["--quick", ..];
if (args[(isQuick ? 1 : 0)..] is not (([] or ["--postgres", _]) and var database))
{
    Console.Error.WriteLine("Usage: AesX.ColumnSpeed [--quick] [--postgres CONNECTION-STRING]");
    return 2;
}

(int rows, int turns) = isQuick ? (1_000, 1) : (100_000, 11);
var keys = new ColumnKeys(Keyset.Create(KeysetKind.Randomized), Keyset.Create(KeysetKind.Deterministic));
string name = $"aesx_{Guid.NewGuid():N}";
var builder = new DbContextOptionsBuilder();
builder = database is [_, string server]
    ? builder.UseNpgsql(new NpgsqlConnectionStringBuilder(server) { SearchPath = name }.ToString())
    : builder.UseSqlite($"Data Source={Path.Combine(Path.GetTempPath(), name)}");
DbContextOptions options = builder.UseColumnEncryption(keys).Options;

using var people = new People(options);
(string createSchema, string dropSchema) = ($"CREATE SCHEMA {name};", $"DROP SCHEMA {name} CASCADE");
bool isPostgres = people.Database.IsNpgsql();
people.Database.ExecuteSqlRaw(string.Concat(isPostgres ? createSchema : "", people.Database.GenerateCreateScript()));
try
{
    foreach (int size in (int[])[rows, 10 * rows])
    {
        people.Fill<PlainPerson>(size);
        people.Fill<EncryptedPerson>(size);
        var workloads = new Workloads(options, size, turns);
        if (size == rows)
        {
            workloads.Read(QueryTrackingBehavior.TrackAll);
            workloads.Read(QueryTrackingBehavior.NoTracking);
            workloads.Save();
        }

        workloads.Search();
    }

    await Reencrypting.MeasureAsync(options, keys, 10 * rows);
}
finally
{
    if (isPostgres)
    {
        people.Database.ExecuteSqlRaw(dropSchema);
    }
    else
    {
        people.Database.EnsureDeleted();
    }
}

return 0;
