namespace AesX.Files;

/// <summary>What the first bytes of a file show it to be. Later versions may recognise more.</summary>
public enum KnownFormat
{
    /// <summary>None of the others.</summary>
    Unknown,

    /// <summary>An .aesx file of any version. The rest of it may be damaged.</summary>
    Aesx,

    /// <summary>An .aesx file whose line ends were converted.</summary>
    AesxWithConvertedLineEnds,

    /// <summary>An .aesx file that was taken for text, and saved in another encoding.</summary>
    AesxReencodedAsText,

    /// <summary>What <c>openssl enc</c> writes under a passphrase.</summary>
    OpenSsl,

    /// <summary>The same in base64, as CryptoJS writes it too.</summary>
    OpenSslBase64,

    /// <summary>A file of age, binary or as text.</summary>
    Age,

    /// <summary>OpenPGP text, or a binary file that gpg encrypted with a passphrase, RSA or Curve25519.</summary>
    OpenPgp,

    /// <summary>
    /// An .aesx file as text, for <see cref="AesxArmor"/>. Only <see cref="AesxArmor.IsArmored"/> finds one that
    /// follows much other text.
    /// </summary>
    AesxArmored,
}
