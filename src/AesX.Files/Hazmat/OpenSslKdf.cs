namespace AesX.Files.Hazmat;

/// <summary>How <c>openssl enc</c> turns a passphrase into a key and IV.</summary>
public enum OpenSslKdf
{
    /// <summary>PBKDF2, as with its <c>-pbkdf2</c> or <c>-iter</c>.</summary>
    Pbkdf2,

    /// <summary>One round of EVP_BytesToKey, as without them and in CryptoJS. It makes guessing cheap.</summary>
    EvpBytesToKey,
}
