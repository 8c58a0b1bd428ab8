using System.Data.Common;
using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore.Diagnostics;
using MySqlConnector;
using Npgsql;

namespace AesX.EntityFrameworkCore.Tests;

public enum Engine
{
    Sqlite,
    Postgres,
    MariaDb,
}

/// <summary>An empty database: a temporary file for SQLite, and a schema of its own on a server.</summary>
internal sealed class TestDatabase : IDisposable
{
    private readonly Engine _engine;
    private readonly string _name = $"aesx_{Guid.NewGuid():N}";
    private readonly string _connectionString;

    public TestDatabase(Engine engine)
    {
        _engine = engine;
        if (engine == Engine.Sqlite)
        {
            _connectionString = new SqliteConnectionStringBuilder { DataSource = FilePath }.ToString();
            Execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
        }
        else if (engine == Engine.Postgres)
        {
            string server = Prerequisite.Variable("AESX_TEST_POSTGRES", "a connection string for PostgreSQL");
            _connectionString = new NpgsqlConnectionStringBuilder(server) { SearchPath = _name }.ToString();
            Execute($"CREATE SCHEMA {_name}");
        }
        else
        {
            _connectionString = Prerequisite.Variable("AESX_TEST_MARIADB", "a connection string for MariaDB");
            Execute($"CREATE SCHEMA {_name}");
            _connectionString = new MySqlConnectionStringBuilder(_connectionString) { Database = _name }.ToString();
        }
    }

    public string BinaryType => _engine switch { Engine.Sqlite => "BLOB", Engine.Postgres => "bytea", _ => "longblob" };

    private string FilePath => Path.Combine(Path.GetTempPath(), _name);

    /// <summary>EF Core counts the sets of options in the whole process, and the tests have many.</summary>
    public static DbContextOptionsBuilder NewOptions() =>
        new DbContextOptionsBuilder().ConfigureWarnings(
            warnings => warnings.Ignore(CoreEventId.ManyServiceProvidersCreatedWarning));

    public DbContextOptionsBuilder Use(DbContextOptionsBuilder options) => _engine switch
    {
        Engine.Sqlite => options.UseSqlite(_connectionString),
        Engine.Postgres => options.UseNpgsql(_connectionString),
        _ => options.UseMySql(_connectionString, new MariaDbServerVersion("10.11")),
    };

    /// <summary>For SQL that goes through a context, where MariaDB does not take standard SQL's quoted names.</summary>
    public string InDialect(string sql) => _engine == Engine.MariaDb ? sql.Replace('"', '`') : sql;

    public void Execute(string sql, params object[] values) => Query(sql, values);

    /// <summary>The first column of each row, read without EF Core. The parameters are @p0, @p1 and so on.</summary>
    public List<object?> Query(string sql, params object[] values)
    {
        using DbConnection connection = Connect();
        connection.Open();
        using DbCommand command = connection.CreateCommand();
        command.CommandText = _engine == Engine.MariaDb ? $"SET sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES'); {sql}" : sql;
        foreach ((int index, object value) in values.Index())
        {
            DbParameter parameter = command.CreateParameter();
            (parameter.ParameterName, parameter.Value) = ($"@p{index}", value);
            command.Parameters.Add(parameter);
        }

        using DbDataReader reader = command.ExecuteReader();
        List<object?> column = [];
        while (reader.Read())
        {
            column.Add(reader.IsDBNull(0) ? null : reader.GetValue(0));
        }

        return column;
    }

    /// <summary>What a column holds, in the order of the table's Id.</summary>
    public byte[]?[] Stored(string table, string column) =>
        [.. Query($"""SELECT "{column}" FROM "{table}" ORDER BY "Id" """).Cast<byte[]?>()];

    public void Dispose()
    {
        using DbConnection connection = Connect();
        if (connection is SqliteConnection sqlite)
        {
            SqliteConnection.ClearPool(sqlite);
            Array.ForEach(["", "-wal", "-shm"], suffix => File.Delete(FilePath + suffix));
        }
        else if (connection is NpgsqlConnection postgres)
        {
            Execute($"DROP SCHEMA {_name} CASCADE");
            NpgsqlConnection.ClearPool(postgres);
        }
        else
        {
            Execute($"DROP SCHEMA {_name}");
            MySqlConnection.ClearPool((MySqlConnection)connection);

            // The provider adds options to the connection string, and so has a pool of its own.
            using var context = new DbContext(Use(NewOptions()).Options);
            MySqlConnection.ClearPool((MySqlConnection)context.Database.GetDbConnection());
        }
    }

    private DbConnection Connect() => _engine switch
    {
        Engine.Sqlite => new SqliteConnection(_connectionString),
        Engine.Postgres => new NpgsqlConnection(_connectionString),
        _ => new MySqlConnection(_connectionString),
    };
}
