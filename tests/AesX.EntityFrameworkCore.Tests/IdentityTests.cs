using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Identity.EntityFrameworkCore;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>The recipe for ASP.NET Core Identity in docs/hosting.md, through Identity's own managers.</summary>
public abstract class IdentityTests(Engine engine) : DatabaseTest(engine)
{
    private const string Ann = "Ann@Example.com";

    [Fact]
    public async Task UsersAreFoundByNameAndAddressThroughARotation()
    {
        await using ServiceProvider services = CreateServices();
        UserManager<IdentityUser> users = services.GetRequiredService<UserManager<IdentityUser>>();
        Accounts accounts = services.GetRequiredService<Accounts>();
        IdentityUser ann = NewUser(Ann);
        await Succeeds(users.CreateAsync(ann, "Correct-h0rse"));
        await Succeeds(services.GetRequiredService<RoleManager<IdentityRole>>().CreateAsync(new("admin")));
        await Succeeds(users.AddToRoleAsync(ann, "admin"));
        await Succeeds(users.AddLoginAsync(ann, new("provider", "42", null)));
        await FindAnn();

        Rotate();
        await FindAnn();
        Assert.Equal(1, (await accounts.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
        DisableOldKeys();
        await FindAnn();

        async Task FindAnn()
        {
            accounts.ChangeTracker.Clear();
            IdentityUser found = (await users.FindByEmailAsync("ann@EXAMPLE.com"))!;
            Assert.Equal((ann.Id, Ann, Ann), (found.Id, found.UserName, found.Email));
            Assert.True(await users.CheckPasswordAsync(found, "Correct-h0rse"));
            Assert.Same(found, await users.FindByNameAsync("ann@example.com"));
            Assert.Same(found, await users.FindByLoginAsync("provider", "42"));
            Assert.Same(found, Assert.Single(await users.GetUsersInRoleAsync("admin")));
            Assert.Null(await users.FindByEmailAsync("bob@example.com"));
        }
    }

    [Fact]
    public async Task AnAddressCanChangeAndIsInNoColumn()
    {
        await using ServiceProvider services = CreateServices();
        UserManager<IdentityUser> users = services.GetRequiredService<UserManager<IdentityUser>>();
        IdentityUser ann = NewUser(Ann);
        await Succeeds(users.CreateAsync(ann));
        Rotate();
        await Succeeds(users.SetEmailAsync(ann, "anne@example.com"));
        await Succeeds(users.SetUserNameAsync(ann, "anne@example.com"));
        Assert.Null(await users.FindByEmailAsync(Ann));
        Assert.Same(ann, await users.FindByEmailAsync("anne@example.com"));

        string[] stored =
        [
            .. from property in services.GetRequiredService<Accounts>().Users.EntityType.GetProperties()
               let value = Database.Query($"""SELECT "{property.GetColumnName()}" FROM "AspNetUsers" """).Single()
               select value is byte[] bytes ? Encoding.Latin1.GetString(bytes) : $"{value}",
        ];
        Assert.Contains(ann.Id, stored);
        Assert.All(stored, value => Assert.DoesNotContain("example", value, StringComparison.OrdinalIgnoreCase));

        await Succeeds(users.DeleteAsync(ann));
        Assert.Null(await users.FindByNameAsync("anne@example.com"));
    }

    [Fact]
    public async Task AnAddressUnderTheOldKeyCannotRegisterAgain()
    {
        await using ServiceProvider services = CreateServices();
        UserManager<IdentityUser> users = services.GetRequiredService<UserManager<IdentityUser>>();
        await Succeeds(users.CreateAsync(NewUser(Ann)));
        Rotate();

        IdentityUser twin = NewUser("ann@example.com");
        Assert.Equal(
            ["DuplicateUserName", "DuplicateEmail"], (await users.CreateAsync(twin)).Errors.Select(error => error.Code));

        // Two requests at once can both pass Identity's search. The unique index must then stop the second.
        users.UserValidators.Clear();
        await Assert.ThrowsAsync<DbUpdateException>(() => users.CreateAsync(twin));
        Assert.Single(Database.Query("""SELECT "Id" FROM "AspNetUsers" """));
    }

    private static IdentityUser NewUser(string address) => new(address) { Email = address };

    private static async Task Succeeds(Task<IdentityResult> result) => Assert.Empty((await result).Errors);

    private ServiceProvider CreateServices()
    {
        var services = new ServiceCollection();
        services.AddLogging().AddScoped(_ => WithTables(new Accounts(Options().Options)));
        services.AddIdentityCore<IdentityUser>(options => options.User.RequireUniqueEmail = true)
            .AddRoles<IdentityRole>().AddEntityFrameworkStores<Accounts>();
        return services.BuildServiceProvider();
    }

    private sealed class Accounts(DbContextOptions options) : IdentityDbContext<IdentityUser>(options)
    {
        protected override void OnModelCreating(ModelBuilder builder)
        {
            base.OnModelCreating(builder);
            builder.Entity<IdentityUser>(user =>
            {
                user.Property(u => u.UserName).IsEncrypted();
                user.Property(u => u.Email).IsEncrypted();
                user.Property(u => u.NormalizedUserName).IsEncrypted(searchable: true);
                user.Property(u => u.NormalizedEmail).IsEncrypted(searchable: true);
            });
        }
    }

    public sealed class OnSqlite() : IdentityTests(Engine.Sqlite);

    public sealed class OnPostgres() : IdentityTests(Engine.Postgres);

    public sealed class OnMariaDb() : IdentityTests(Engine.MariaDb);
}
