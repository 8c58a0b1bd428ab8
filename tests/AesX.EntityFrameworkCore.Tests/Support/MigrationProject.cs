using System.Reflection;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.EntityFrameworkCore.Design;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Migrations.Design;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// An application's migrations, written by the code behind <c>dotnet ef migrations add</c> and compiled in memory.
/// </summary>
internal sealed partial class MigrationProject(Func<DbContextOptionsBuilder> newOptions)
{
    private static readonly MetadataReference[] References =
    [
        .. ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")!).Split(Path.PathSeparator)
            .Where(path => UsedByMigrations().IsMatch(Path.GetFileName(path)))
            .Select(path => MetadataReference.CreateFromFile(path)),
    ];

    private readonly List<string> _sources = [];
    private Assembly _assembly = typeof(object).Assembly;

    public DbContext Open(Action<ModelBuilder> build)
    {
        DbContextOptionsBuilder options = newOptions();
        var relational = RelationalOptionsExtension.Extract(options.Options).WithMigrationsAssembly(_assembly);
        typeof(IDbContextOptionsBuilderInfrastructure).GetMethod(
            nameof(IDbContextOptionsBuilderInfrastructure.AddOrUpdateExtension))!
            .MakeGenericMethod(relational.GetType()).Invoke(options, [relational]);
        return AdHocContext.Open(options, build);
    }

    /// <summary>Returns the migration's code.</summary>
    /// <param name="build">The new model.</param>
    /// <param name="asOldRelease">Leaves out what 0.2.0 did not write: the annotations, and the checks.</param>
    public string Add(Action<ModelBuilder> build, bool asOldRelease = false)
    {
        using DbContext context = Open(build);
        IServiceCollection services = new ServiceCollection().AddDbContextDesignTimeServices(context);
        Assembly provider = Assembly.Load(context.GetService<IDatabaseProvider>().Name);
        Type designTime = provider.GetType(provider.GetCustomAttribute<DesignTimeProviderServicesAttribute>()!.TypeName)!;
        ((IDesignTimeServices)Activator.CreateInstance(designTime)!).ConfigureDesignTimeServices(services);
        using ServiceProvider built = services.AddEntityFrameworkDesignTimeServices().BuildServiceProvider();
        ScaffoldedMigration added =
            built.GetRequiredService<IMigrationsScaffolder>().ScaffoldMigration($"Step{_sources.Count:D2}", "App");

        string[] files = [added.MigrationCode, added.MetadataCode, added.SnapshotCode];
        files = asOldRelease
            ? [.. files.Select(code => EmptyStatement().Replace(NewInThisRelease().Replace(code, ""), ""))]
            : files;

        // An id has the time to the second, so the name after it keeps the order.
        _sources.AddRange(files[..2]);
        using var image = new MemoryStream();
        var result = CSharpCompilation.Create(
            $"App{Guid.NewGuid():N}",
            _sources.Append(files[2]).Select(code => CSharpSyntaxTree.ParseText(code)),
            References,
            new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary)).Emit(image);
        Assert.True(result.Success, string.Join('\n', result.Diagnostics));
        _assembly = Assembly.Load(image.ToArray());
        return files[0];
    }

    public void Update(Action<ModelBuilder> build)
    {
        using DbContext context = Open(build);
        context.Database.Migrate();
    }

    public void RollBack(Action<ModelBuilder> build, int steps)
    {
        using DbContext context = Open(build);
        context.Database.Migrate(context.Database.GetMigrations().SkipLast(steps).Last());
    }

    [GeneratedRegex(
        @"^(System\.(Runtime|Private\.CoreLib|Collections|Linq\.Expressions)\.dll|.*EntityFrameworkCore|Npgsql)")]
    private static partial Regex UsedByMigrations();

    [GeneratedRegex("""\.HasAnnotation\("AesX:\w+", [^)]*\)|migrationBuilder\.Sql\(.*\);""")]
    private static partial Regex NewInThisRelease();

    [GeneratedRegex(@"modelBuilder\s*;")]
    private static partial Regex EmptyStatement();
}
