namespace AesX.Benchmarks.Cases;

public enum Mode
{
    Gcm,
    Xaes,
    GcmSiv,
    Ctr,
    Ecb,
    Cbc,
    Xts,
    Cmac,
    Ccm,
    Siv,
    Wrap,
    Cfb,
    Cfb8,
    Ofb,
}

/// <summary>What one call computes: a whole message, with no padding.</summary>
public sealed record Work(Mode Mode, int KeyBits = 256, bool Decrypts = false)
{
    public int BlockBits { get; init; } = 128;

    public int AssociatedBytes { get; init; }

    /// <summary>Whether each call expands its key. Otherwise that has been done.</summary>
    public bool HasNewKey { get; init; }

    /// <summary>Whether a second thread does the same meanwhile, with the same object if the library allows that.</summary>
    public bool IsShared { get; init; }

    /// <summary>Whether that second thread has an object of its own all the same.</summary>
    public bool HasOneEach { get; init; }

    /// <summary>The threads for one call, which only AesX offers.</summary>
    public int Threads { get; init; } = 1;

    /// <summary>
    /// Whether AesX gets a GCM message in pieces of <see cref="Message.PieceSize"/>. The others get it whole.
    /// </summary>
    public bool IsInPieces { get; init; }

    /// <summary>Whether each call draws a random nonce, and writes the nonce, ciphertext and tag as one token.</summary>
    public bool DrawsNonce { get; init; }

    /// <summary>Whether AesX gets the data as a Cobblestone stream. The others get it as one GCM message.</summary>
    public bool IsStream { get; init; }

    /// <summary>Whether there is a tag apart from the ciphertext.</summary>
    public bool HasTag => Mode is Mode.Gcm or Mode.Xaes or Mode.GcmSiv or Mode.Cmac or Mode.Ccm;

    /// <summary>The bytes of check value that the ciphertext starts with.</summary>
    public int PrefixSize => Mode switch { Mode.Siv => 16, Mode.Wrap => 8, _ => 0 };

    public string ModeName => Mode == Mode.GcmSiv ? "GCM-SIV" : Mode.ToString().ToUpperInvariant();

    public string Direction => Decrypts ? "decryption" : "encryption";

    /// <summary>As results name it.</summary>
    public string Name =>
        (Mode == Mode.Xaes ? "XAES-256-GCM" : $"{CipherName}-{ModeName}") +
        (HasOneDirection ? "" : $" {Direction}") +
        (AssociatedBytes > 0 ? $", {AssociatedBytes} B associated" : "") + (HasNewKey ? ", new key" : "") +
        (DrawsNonce ? ", random nonce" : "") + (IsStream ? ", as a stream" : "") +
        (IsInPieces ? ", in pieces" : "") + (!IsShared ? "" : HasOneEach ? ", one for each thread" : ", shared");

    public Work[] BothDirections => HasOneDirection ? [this] : [this, this with { Decrypts = true }];

    private bool HasOneDirection => Mode is Mode.Ctr or Mode.Ofb or Mode.Cmac;

    private string CipherName => BlockBits switch { 256 => "Rijndael-256", 512 => "AES-512", _ => $"AES-{KeyBits}" };

    public Work WithKey(int bits) => this with { KeyBits = bits };

    public bool Takes(int bytes) => Mode is not (Mode.Ecb or Mode.Cbc) || bytes % (BlockBits / 8) == 0;

    public override string ToString() => Name;
}
