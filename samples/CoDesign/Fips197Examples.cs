namespace CoDesign;

/// <summary>Checks the co-designed cipher against the ciphertexts published in FIPS 197 (2001).</summary>
internal static class Fips197Examples
{
    private const string AppendixCPlaintext = "00112233445566778899aabbccddeeff";

    private static readonly (string Appendix, string Key, string Plaintext, string Ciphertext)[] Examples =
    [
        ("B", "2b7e151628aed2a6abf7158809cf4f3c",
            "3243f6a8885a308d313198a2e0370734", "3925841d02dc09fbdc118597196a0b32"),
        ("C.1", "000102030405060708090a0b0c0d0e0f",
            AppendixCPlaintext, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        ("C.2", "000102030405060708090a0b0c0d0e0f1011121314151617",
            AppendixCPlaintext, "dda97ca4864cdfe06eaf70a0ec0d7191"),
        ("C.3", "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
            AppendixCPlaintext, "8ea2b7ca516745bfeafc49904b496089"),
    ];

    public static string Run(Workspace workspace)
    {
        using var unit = new SimulatedUnit(workspace);
        var aes = new CoDesignedAes(unit);
        foreach (var (appendix, key, plaintext, published) in Examples)
        {
            string actual = Convert.ToHexStringLower(aes.Encrypt(Convert.FromHexString(key), Convert.FromHexString(plaintext)));
            if (actual != published)
            {
                throw new CheckFailedException($"FIPS 197 appendix {appendix} encrypts to {actual}, not {published}.");
            }
        }

        string appendices = string.Join(", ", Examples.Select(example => example.Appendix));
        return $"FIPS 197 appendices {appendices} match, with {unit.Calls} calls to the simulated unit";
    }
}
