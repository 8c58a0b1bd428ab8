namespace AesX.EntityFrameworkCore.Tests;

/// <summary>The model of most tests.</summary>
internal sealed class Shop(DbContextOptions options) : DbContext(options)
{
    public DbSet<Customer> Customers => Set<Customer>();

    public DbSet<Order> Orders => Set<Order>();

    protected override void OnModelCreating(ModelBuilder modelBuilder)
    {
        modelBuilder.Entity<Customer>(customer =>
        {
            customer.Property(c => c.Id).ValueGeneratedNever();
            customer.Property(c => c.Email).IsEncrypted(searchable: true);
            customer.Property(c => c.Phone).IsEncrypted(searchable: true);
            customer.Property(c => c.Iban).IsEncrypted();
            customer.Property(c => c.Age).IsEncrypted(searchable: true);
            customer.Property(c => c.Tier).IsEncrypted(searchable: true);
            customer.Property(c => c.IsActive).IsEncrypted(searchable: true);
            customer.Property(c => c.Born).IsEncrypted(searchable: true);
            customer.Property(c => c.Photo).IsEncrypted(searchable: true);
            customer.Property(c => c.Balance).IsEncrypted();
            customer.OwnsOne(c => c.Home).Property(home => home.Street).IsEncrypted(searchable: true);
            customer.ComplexProperty(c => c.Card).Property(card => card.Number).IsEncrypted(searchable: true);
        });
        modelBuilder.Entity<Order>(order =>
        {
            order.Property(o => o.Id).ValueGeneratedNever();
            order.Property(o => o.Email).IsEncrypted(searchable: true);
        });
    }
}

internal enum Tier : byte
{
    Basic,
    Silver,
    Gold,
}

internal sealed class Customer
{
    public int Id { get; set; }

    public string Name { get; set; } = "";

    public string? Email { get; set; }

    public string Phone { get; set; } = "";

    public string? Iban { get; set; }

    public short? Age { get; set; }

    public Tier Tier { get; set; }

    public bool IsActive { get; set; }

    public DateTime Born { get; set; } = DateTime.UnixEpoch;

    public byte[]? Photo { get; set; }

    public decimal Balance { get; set; }

    public Address? Home { get; set; }

    public Card Card { get; set; } = new();

    public List<Order> Orders { get; } = [];
}

internal sealed class Address
{
    public string Street { get; set; } = "";
}

internal sealed class Card
{
    public string Number { get; set; } = "";
}

internal sealed class Order
{
    public int Id { get; set; }

    public string? Email { get; set; }

    public int CustomerId { get; set; }

    public Customer Customer { get; set; } = null!;
}

/// <summary>A row with one value, for models that a test makes itself.</summary>
internal sealed class Box<T>
{
    public int Id { get; set; }

    public T Value { get; set; } = default!;
}
