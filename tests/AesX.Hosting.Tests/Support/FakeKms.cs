namespace AesX.Hosting.Tests;

/// <summary>A KMS in this process, which counts its calls and can be made to misbehave.</summary>
internal sealed class FakeKms(byte[] key)
{
    private int _calls;

    public int Calls => _calls;

    /// <summary>Runs before each decryption.</summary>
    public Func<Task> Trouble { get; set; } = () => Task.CompletedTask;

    public void AddKeyset(IServiceCollection services) =>
        services.AddKeyset("orders").Configure(options => (options.Wrap, options.Unwrap) = (Encrypt, Decrypt));

    public Task<byte[]> Encrypt(ReadOnlyMemory<byte> data, ReadOnlyMemory<byte> associatedData, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        using var cipher = new GcmCipher(key);
        return Task.FromResult(cipher.Seal(data.Span, associatedData.Span));
    }

    public async Task<byte[]> Decrypt(
        ReadOnlyMemory<byte> data, ReadOnlyMemory<byte> associatedData, CancellationToken token)
    {
        Interlocked.Increment(ref _calls);
        await Trouble();
        token.ThrowIfCancellationRequested();
        using var cipher = new GcmCipher(key);
        return cipher.Open(data.Span, associatedData.Span);
    }
}
