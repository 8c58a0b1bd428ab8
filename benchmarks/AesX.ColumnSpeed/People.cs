using AesX.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore;

namespace AesX.ColumnSpeed;

/// <summary>Two tables with the same rows. In one of them, two columns are encrypted, one of each kind.</summary>
internal sealed class People(DbContextOptions options) : DbContext(options)
{
    public DbSet<PlainPerson> Plain => Set<PlainPerson>();

    public DbSet<EncryptedPerson> Encrypted => Set<EncryptedPerson>();

    /// <summary>Adds the rows that a table lacks, up to a count.</summary>
    public void Fill<T>(int count)
        where T : Person, new()
    {
        int present = Set<T>().Count();
        foreach (int[] ids in Enumerable.Range(present + 1, count - present).Chunk(10_000))
        {
            Save<T>(ids);
        }
    }

    public void Save<T>(int[] ids)
        where T : Person, new()
    {
        AddRange(
            ids.Select(id => new T { Id = id, Name = $"Person {id}", Email = Person.EmailOf(id), Iban = $"XX00{id:D18}" }));
        SaveChanges();
        ChangeTracker.Clear();
    }

    protected override void OnModelCreating(ModelBuilder modelBuilder)
    {
        modelBuilder.Entity<PlainPerson>().HasIndex(person => person.Email).IsUnique();
        modelBuilder.Entity<EncryptedPerson>().HasIndex(person => person.Email).IsUnique();
        modelBuilder.Entity<EncryptedPerson>().Property(person => person.Email).IsEncrypted(searchable: true);
        modelBuilder.Entity<EncryptedPerson>().Property(person => person.Iban).IsEncrypted();
    }
}

internal abstract class Person
{
    public int Id { get; set; }

    public string Name { get; set; } = "";

    public string Email { get; set; } = "";

    public string Iban { get; set; } = "";

    public static string EmailOf(int id) => $"person{id}@example.com";
}

internal sealed class PlainPerson : Person;

internal sealed class EncryptedPerson : Person;
