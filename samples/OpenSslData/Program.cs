// Decrypts standard input. Nothing in these formats detects tampering.

using System.Security.Cryptography;
using AesX.Files.Hazmat;

if (args is not ["openssl" or "cryptojs"] || Environment.GetEnvironmentVariable("PASSPHRASE") is not [_, ..] text)
{
    Console.Error.WriteLine("Usage: PASSPHRASE=... OpenSslData openssl|cryptojs < encrypted > plain");
    return 2;
}

// `openssl enc -aes-256-cbc -pbkdf2`, or the string from CryptoJS.AES.encrypt(message, passphrase).
bool isCryptoJs = args[0] == "cryptojs";
using var passphrase = isCryptoJs
    ? new OpenSslPassphrase(text, keySizeInBytes: 32) { Kdf = OpenSslKdf.EvpBytesToKey, Digest = HashAlgorithmName.MD5 }
    : new OpenSslPassphrase(text, keySizeInBytes: 32);
try
{
    new OpenSslFormat(OpenSslMode.Cbc) { Base64 = isCryptoJs }.Decrypt(passphrase, Console.OpenStandardInput(), Console.OpenStandardOutput());
    return 0;
}
catch (Exception exception) when (exception is CryptographicException or InvalidDataException)
{
    Console.Error.WriteLine(exception.Message);
    return 1;
}
