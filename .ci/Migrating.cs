// The program of the check real_migrations. STEP chooses one release of its model.

using AesX.EntityFrameworkCore;
using AesX.Keysets;
using Microsoft.EntityFrameworkCore;

using var db = new Notes();
switch (args)
{
    case ["add"]:
        db.Add(new Note(1, "a secret"));
        db.SaveChanges();
        break;
    case ["copy"]:
        await db.Database.ReencryptAsync();
        break;
    case ["find"]:
        Console.WriteLine($"found {db.Set<Note>().Single(note => note.Text == "a secret").Id}");
        break;
}

internal sealed record Note(int Id, string? Text);

internal sealed class Notes : DbContext
{
    protected override void OnConfiguring(DbContextOptionsBuilder options)
    {
        var masterKey = new AesX.GcmCipher(Convert.FromHexString(File.ReadAllText("master.key").Trim()));
        var keys = new ColumnKeys(Keyset.Read(File.OpenRead("keyset"), masterKey));
        options.UseSqlite("Data Source=migrated.db").UseColumnEncryption(keys);
    }

    protected override void OnModelCreating(ModelBuilder model)
    {
        string? step = Environment.GetEnvironmentVariable("STEP");
        var notes = model.Entity<Note>().ToTable(step == "renamed" ? "Memos" : "Notes");
        _ = step switch
        {
            "in-place" => notes.Property(note => note.Text).IsEncrypted(searchable: true),
            "copying" => notes.Property<string?>("TextSealed").IsEncrypted(searchable: true, copyOf: "Text"),
            "done" or "renamed" =>
                notes.Property(note => note.Text).HasColumnName("TextSealed").IsEncrypted(searchable: true),
            _ => notes.Property(note => note.Text),
        };
    }
}
