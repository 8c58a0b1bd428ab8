#pragma warning disable CS0649 // The code is compiled, and never run.

/// <summary>The variables that the documentation's code takes for granted.</summary>
internal abstract partial class Surroundings
{
    public required byte[] key, plaintext, output, message, iv, counter, nonce, tag, associatedData;
    public required Stream source, destination, file;
    public required string path, passphrase;
    public required object order;
    public required long start;
    public required IProgress<long> progress;
    public required CancellationToken token;
    public required BlockCipher aes;
    public required Keyset keyset, randomizedKeyset, deterministicKeyset;
    public required Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> kmsEncrypt, kmsDecrypt;
    public required DbContextOptionsBuilder options;
    public required ModelBuilder modelBuilder;
    public required Shop db;
    public required Dictionary<string, ColumnKeys> tenantKeys;
    public required string? savedPosition;
    public required string[] args;
    public required WebApplicationBuilder builder;
    public required WebApplication app;

    public interface IKms
    {
        Task<byte[]> EncryptAsync(ReadOnlyMemory<byte> data, ReadOnlyMemory<byte> associatedData, CancellationToken token);

        Task<byte[]> DecryptAsync(ReadOnlyMemory<byte> data, ReadOnlyMemory<byte> associatedData, CancellationToken token);
    }

    public sealed record Customer(string Email, string Iban);

    public abstract class Shop : DbContext
    {
        public abstract DbSet<Customer> Customers { get; }

        public abstract string Tenant { get; }
    }
}
