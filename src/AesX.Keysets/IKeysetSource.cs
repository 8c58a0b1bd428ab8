namespace AesX.Keysets;

/// <summary>
/// A <see cref="Keyset"/> itself, or something that always has the newest version of one, such as a host's
/// <c>ReloadingKeyset</c>. Streams and encrypted columns take their keys in this form.
/// </summary>
public interface IKeysetSource
{
    /// <summary>The keyset to use for one operation. Do not keep it or dispose it. Its kind never changes.</summary>
    Keyset Current { get; }
}
