using System.Linq.Expressions;
using System.Text.Json;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// The same seeded queries and saves on a plain database and on an encrypted one, both made by migrations. The encrypted one
/// is used through two servers, which are one step apart in a rotation that goes on all the time. Every outcome must agree.
/// A third server, which keeps its first keys, must agree or throw.
/// </summary>
public abstract class DifferentialTests(Engine engine) : DatabaseTest(engine)
{
    private const int Steps = 260, StepsPerChangeOfKeys = 20, MostId = 24;

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    public async Task PlainAndEncryptedModelsAgree(int seed)
    {
        using var plainDatabase = new TestDatabase(Engine);
        Migrate(() => plainDatabase.Use(TestDatabase.NewOptions()), Plain);
        Migrate(() => Options(), Encrypted);
        ColumnKeys behindKeys = CopyKeys();
        using DbContext plain = AdHocContext.Open(plainDatabase.Use(TestDatabase.NewOptions()), Plain);
        using DbContext ahead = Open(Encrypted), behind = OpenWith(behindKeys, Encrypted), stale =
            OpenWith(CopyKeys(), Encrypted);
        var random = new Random(seed);
        HashSet<string> seen = [];

        for (int step = 0; step < Steps; step++)
        {
            if (step % StepsPerChangeOfKeys == StepsPerChangeOfKeys - 1)
            {
                await AdvanceRotationAsync(step / StepsPerChangeOfKeys, ahead, behindKeys);
            }

            var draw = new Draw(random);
            bool isQuery = step > MostId && random.Next(2) == 0;
            Func<DbContext, object?> operation = isQuery ? draw.Query() : step <= MostId ? draw.Add() : draw.Change();
            string expected = Outcome(plain, operation);
            string actual = Outcome(random.Next(2) == 0 ? ahead : behind, operation);
            Assert.True(expected == actual, $"Step {step}, where {draw.LastFilter}:\n{expected}\n{actual}");
            seen.Add(expected);
            if (isQuery)
            {
                string fromStale = Outcome(stale, operation);
                Assert.Contains(fromStale, (string[])[expected, nameof(EncryptedColumnException)]);
                seen.Add(fromStale);
            }
        }

        Assert.Equal(Outcome(plain, Everything), Outcome(ahead, Everything));
        Assert.Superset(new HashSet<string> { nameof(DbUpdateException), nameof(EncryptedColumnException) }, seen);
        Assert.InRange(seen.Count, 30, Steps);
    }

    private static void Migrate(Func<DbContextOptionsBuilder> options, Action<ModelBuilder> build)
    {
        var project = new MigrationProject(options);
        project.Add(build);
        project.Update(build);
    }

    private static object Everything(DbContext context) => context.Set<Member>().AsNoTracking().OrderBy(m => m.Id).ToList();

    private static string Outcome(DbContext context, Func<DbContext, object?> operation)
    {
        try
        {
            return JsonSerializer.Serialize(operation(context));
        }
        catch (Exception error)
            when (error is DbUpdateException or System.Data.Common.DbException or EncryptedColumnException)
        {
            return error.GetType().Name;
        }
        finally
        {
            context.ChangeTracker.Clear();
        }
    }

    private static void Plain(ModelBuilder model) => model.Entity<Member>(member =>
    {
        member.Property(m => m.Id).ValueGeneratedNever();
        member.HasIndex(m => new { m.Tenant, m.Email }).IsUnique();
        member.HasOne(m => m.Sponsor).WithMany(m => m.Sponsored).OnDelete(DeleteBehavior.SetNull);
    });

    private static void Encrypted(ModelBuilder model)
    {
        Plain(model);
        Array.ForEach(["Email", "Age", "IsActive", "Tier"], name =>
            model.Entity<Member>().Property(name).IsEncrypted(searchable: true));
        model.Entity<Member>().Property(m => m.Note).IsEncrypted();
    }

    /// <summary>The server behind takes the keys that the other had, and that one takes the next step.</summary>
    private async Task AdvanceRotationAsync(int change, DbContext ahead, ColumnKeys behind)
    {
        behind.Use(Keys.Randomized!);
        behind.Use(Keys.Deterministic!);
        switch (change % 4)
        {
            case 0:
                ChangeKeysets(keyset => keyset.AddKey(out _));
                break;
            case 1:
                ChangeKeysets(keyset => keyset.Promote(keyset.Keys[^1].Id));
                break;
            case 3:
                await ahead.Database.ReencryptAsync(batchSize: 7, cancellationToken: Token);
                DisableOldKeys();
                break;
        }
    }

    internal sealed class Member
    {
        public int Id { get; set; }

        public int Tenant { get; set; }

        public string? Email { get; set; }

        public int? Age { get; set; }

        public bool IsActive { get; set; }

        public Tier Tier { get; set; }

        public string? Note { get; set; }

        public Member? Sponsor { get; set; }

        public List<Member> Sponsored { get; } = [];
    }

    /// <summary>
    /// Values for one operation. They are drawn first, so that the operation does the same each time it runs.
    /// </summary>
    private sealed class Draw(Random random)
    {
        private static readonly string?[] Emails = [null, "", "a", "b", "c", "d", "e", "f", "g"];

        private readonly int _id = random.Next(1, MostId), _other = random.Next(1, MostId), _tenant = random.Next(3);
        private readonly string? _email = random.GetItems(Emails, 1)[0];
        private readonly string?[] _emails = random.GetItems(Emails, random.Next(4));
        private readonly int? _age = random.Next(4) is > 0 and int age ? age : null;
        private readonly bool _flag = random.Next(2) == 0;
        private readonly Tier _tier = (Tier)random.Next(3);

        public Expression<Func<Member, bool>>? LastFilter { get; private set; }

        public Func<DbContext, object?> Add() => context =>
        {
            context.Add(new Member
            {
                Id = _id,
                Tenant = _tenant,
                Email = _email,
                Age = _age,
                IsActive = _flag,
                Tier = _tier,
                Note = _email + _age,
                Sponsor = _other == _id ? null : context.Find<Member>(_other),
            });
            return context.SaveChanges();
        };

        public Func<DbContext, object?> Change()
        {
            Expression<Func<Member, bool>> filter = Filter();
            return Pick<Func<DbContext, object?>>(
                Add(),
                Add(),
                context => Edit(context, member => member.Email = _email),
                context => Edit(context, member => (member.Tenant, member.IsActive) = (_tenant, _flag)),
                context => context.Set<Member>().Where(filter).ExecuteUpdate(
                    set => set.SetProperty(m => m.Age, _age).SetProperty(m => m.Note, _email)),
                context => context.Set<Member>().Where(m => m.Id == _id).ExecuteUpdate(
                    set => set.SetProperty(m => m.Email, _email)),
                context => context.Set<Member>().Where(m => m.Id == _id && m.Email != _email).ExecuteDelete());
        }

        public Func<DbContext, object?> Query()
        {
            Expression<Func<Member, bool>> filter = Filter();
            Func<IQueryable<Member>, object?> result = Pick<Func<IQueryable<Member>, object?>>(
                members => members.Count(),
                members => members.OrderBy(m => m.Id).Select(m => new Member
                {
                    Age = m.Sponsor!.Age,
                    IsActive = m.Sponsor.Tier == _tier,
                    Note =
                        m.Sponsored.OrderBy(s => s.Id).Select(s => s.Email ?? "none").FirstOrDefault(),
                }).ToList(),
                members => members.OrderBy(m => m.Id).Select(
                    m => new { Tier = (Tier?)m.Sponsor!.Tier, Is = Equals(m.Email, _email) }).ToList(),
                members => members.OrderBy(m => m.Id).AsNoTracking().ToList(),
                members => members.OrderBy(m => m.Id).Select(
                    m => new { m.Id, Text = m.Email + "/" + m.Note, Next = m.Age + 1, Is = m.Tier == _tier }).ToList(),
                members => members.OrderBy(m => m.Id).Select(m =>
                    new { m.Sponsor!.Email, Loud = m.Note!.Trim(), Count = m.Sponsored.Count(s => s.IsActive) }).ToList(),
                members => members.OrderBy(m => m.Id).Take(5).Where(m => m.Email != _email).Select(m => m.Id).ToList());
            return context => result(context.Set<Member>().Where(filter));
        }

        private int Edit(DbContext context, Action<Member> edit)
        {
            context.Set<Member>().Where(m => m.Id == _id).ToList().ForEach(edit);
            return context.SaveChanges();
        }

        private T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];

        private Expression<Func<Member, bool>> Filter()
        {
            Expression<Func<Member, bool>> left = Test(), right = Test();
            Expression other = ReplacingExpressionVisitor.Replace(right.Parameters[0], left.Parameters[0], right.Body);
            Expression body = Pick(left.Body, Expression.AndAlso(left.Body, other), Expression.OrElse(left.Body, other));
            return LastFilter = left.Update(random.Next(3) == 0 ? Expression.Not(body) : body, left.Parameters);
        }

        private Expression<Func<Member, bool>> Test() => Pick<Expression<Func<Member, bool>>>(
            m => m.Email == _email,
            m => m.Email != _email,
            m => _emails.Contains(m.Email),
            m => (m.Email ?? "a") == _email,
            m => m.Age == _age,
            m => m.Age != 2,
            m => m.Note == null,
            m => m.IsActive,
            m => m.IsActive == _flag,
            m => _flag || !m.IsActive,
            m => m.Tier == _tier,
            m => m.Tenant == _tenant,
            m => m.Sponsor!.IsActive,
            m => !m.Sponsor!.IsActive,
            m => m.Sponsor!.IsActive == _flag,
            m => m.Sponsor!.Email == _email,
            m => m.Sponsor!.Tier != _tier,
            m => !_emails.Contains(m.Sponsor!.Email),
            m => m.Sponsored.Any(s => s.Email == _email),
            m => m.Sponsored.All(s => s.IsActive));
    }

    public sealed class OnSqlite() : DifferentialTests(Engine.Sqlite);

    public sealed class OnPostgres() : DifferentialTests(Engine.Postgres);

    public sealed class OnMariaDb() : DifferentialTests(Engine.MariaDb);
}
