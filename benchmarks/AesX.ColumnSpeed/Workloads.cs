using Microsoft.EntityFrameworkCore;

namespace AesX.ColumnSpeed;

/// <summary>What an application does outside a rotation, on tables that have the same number of rows.</summary>
internal sealed class Workloads(DbContextOptions options, int rows, int turns)
{
    private const int Searches = 500, SavedRows = 1000, SingleSaves = 100;

    public void Read(QueryTrackingBehavior tracking) => Turns.Compare(
        $"Reading a row, {tracking}", turns, rows, () => Read<PlainPerson>(tracking), () => Read<EncryptedPerson>(tracking));

    public void Search() => Turns.Compare(
        $"Searching {rows:N0} rows", 2 * turns, Searches, Search<PlainPerson>, Search<EncryptedPerson>);

    public void Save()
    {
        Turns.Compare("Saving a row among 1,000", 3 * turns, SavedRows, () => Save<PlainPerson>(1, SavedRows), () =>
            Save<EncryptedPerson>(1, SavedRows));
        Turns.Compare("Saving one row", 3 * turns, SingleSaves, () => Save<PlainPerson>(SingleSaves, 1), () =>
            Save<EncryptedPerson>(SingleSaves, 1));
    }

    private void Read<T>(QueryTrackingBehavior tracking)
        where T : Person
    {
        using var people = new People(options);
        List<T> read = [.. people.Set<T>().AsTracking(tracking)];
        if (read.Count != rows || read[^1].Email != Person.EmailOf(read[^1].Id))
        {
            throw new InvalidOperationException("The rows that were read are wrong.");
        }
    }

    // Each search has a context of its own, as a request does.
    private void Search<T>()
        where T : Person
    {
        for (int search = 0; search < Searches; search++)
        {
            int id = Random.Shared.Next(rows) + 1;
            string email = Person.EmailOf(id);
            using var people = new People(options);
            if (people.Set<T>().Single(person => person.Email == email).Id != id)
            {
                throw new InvalidOperationException("A search found the wrong row.");
            }
        }
    }

    // The rows are rolled back, so that every turn starts alike and none waits for the disk.
    private void Save<T>(int saves, int rowsInEach)
        where T : Person, new()
    {
        using var people = new People(options);
        using var transaction = people.Database.BeginTransaction();
        foreach (int[] ids in Enumerable.Range(rows + 1, saves * rowsInEach).Chunk(rowsInEach))
        {
            people.Save<T>(ids);
        }
    }
}
