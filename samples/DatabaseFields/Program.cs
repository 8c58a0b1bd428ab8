using System.Security.Cryptography;
using AesX;
using DatabaseFields;

// A real program takes its keys from a secret store.
using XaesGcmCipher first = new(RandomNumberGenerator.GetBytes(32)), second = new(RandomNumberGenerator.GetBytes(32));
var keys = new Dictionary<byte, XaesGcmCipher> { [1] = first, [2] = second };

byte[] stored = new FieldProtector("customers.iban", keys, currentKeyId: 1).Protect(rowId: 7, "XX00 1234 5678");

var protector = new FieldProtector("customers.iban", keys, currentKeyId: 2);
stored = protector.Rotate(rowId: 7, stored);
keys.Remove(1);
Console.WriteLine($"Row 7, under key {stored[0]}: {protector.Unprotect(rowId: 7, stored)}");

try
{
    Console.WriteLine($"Copied to row 8: {protector.Unprotect(rowId: 8, stored)}");
}
catch (AuthenticationTagMismatchException)
{
    Console.WriteLine("Copied to row 8: refused");
}
