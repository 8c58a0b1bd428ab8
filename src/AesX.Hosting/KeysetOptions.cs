namespace AesX.Hosting;

/// <summary>Encrypts or decrypts a keyset under a master key that is kept elsewhere, as in a cloud KMS.</summary>
/// <param name="data">The input. It may be cleared after the call, so do not keep it.</param>
/// <param name="associatedData">The UTF-8 bytes of <see cref="KeysetOptions.Context"/>. Pass them on to the KMS.</param>
/// <param name="cancellationToken">Pass it on to the KMS.</param>
public delegate Task<byte[]> MasterKeyFunction(
    ReadOnlyMemory<byte> data, ReadOnlyMemory<byte> associatedData, CancellationToken cancellationToken);

/// <summary>
/// One keyset's settings, which are read once from the section <c>Keysets:NAME</c>. They must name exactly one master key:
/// <see cref="KeyFile"/>, <see cref="DataProtection"/> or <see cref="Unwrap"/>.
/// </summary>
public sealed class KeysetOptions
{
    /// <summary>The keyset's file. A relative path starts at the host's content root.</summary>
    public string? Path { get; set; }

    /// <summary>The master key's file, from <c>aesx keygen</c>. A relative path starts at the content root.</summary>
    public string? KeyFile { get; set; }

    /// <summary>Whether the application's Data Protection keys serve as the master key.</summary>
    public bool DataProtection { get; set; }

    /// <summary>The master key's associated data, which the tool takes as <c>--context</c>.</summary>
    public string? Context { get; set; }

    /// <summary>How often the file is checked for a change. The default is 5 seconds, and the limit is one hour.</summary>
    public TimeSpan ReloadInterval { get; set; } = TimeSpan.FromSeconds(5);

    /// <summary>How long one attempt to load may take. The default is 30 seconds, and the limit is one hour.</summary>
    public TimeSpan LoadTimeout { get; set; } = TimeSpan.FromSeconds(30);

    /// <summary>The KMS function that checks and decrypts the keyset. The array that it returns is cleared.</summary>
    public MasterKeyFunction? Unwrap { get; set; }

    /// <summary>The KMS function that encrypts the keyset. Only <see cref="KeysetStore"/> needs it, for writing.</summary>
    public MasterKeyFunction? Wrap { get; set; }
}
