namespace AesX.Backends.Vaes;

/// <summary>The entry points of the machine code. AES-512 has only the first two.</summary>
internal enum Routine
{
    EncryptEcb,
    DecryptEcb,
    DecryptCbc,
    DecryptCfb,
    Ctr32,
    Ctr32LittleEndian,
    EncryptXts,
    DecryptXts,
    Gcm,
    EncryptWholeGcm,
    DecryptWholeGcm,
}
