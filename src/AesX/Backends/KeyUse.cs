namespace AesX.Backends;

/// <summary>Most modes run the cipher only forwards, and need not pay for its inverse round keys.</summary>
internal enum KeyUse
{
    Encryption,
    BothDirections,

    /// <summary>Encryption of one short message. A kernel gets it only if it asks, in <c>GetUseForOneMessage</c>.</summary>
    OneShortMessage,
}
