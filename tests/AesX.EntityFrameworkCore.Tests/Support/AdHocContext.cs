using Microsoft.EntityFrameworkCore.Infrastructure;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// A context whose model is given on the spot. It is public, because the migrations that a test compiles name it.
/// </summary>
public sealed class AdHocContext(DbContextOptions options, Action<ModelBuilder> build) : DbContext(options)
{
    private Action<ModelBuilder> Build => build;

    public static DbContext Open(DbContextOptionsBuilder options, Action<ModelBuilder> build) => new AdHocContext(
        options.ReplaceService<IModelCacheKeyFactory, CacheKey>().Options,
        build);

    protected override void OnModelCreating(ModelBuilder modelBuilder) => build(modelBuilder);

    private sealed class CacheKey : IModelCacheKeyFactory
    {
        public object Create(DbContext context, bool designTime) => (((AdHocContext)context).Build, designTime);
    }
}
