namespace AesX.Files.Tests;

public sealed class RecognitionTests
{
    // How GnuPG 2.2 starts a file: under a passphrase, and to RSA, a hidden RSA key and Curve25519.
    [Theory]
    [InlineData("8c0d0409030272d7c445d020b71affd23801ecf62636ef0c")]
    [InlineData("8c0c04030102ce2f1916e3071605d23001b4ed0863bc3e6a")]
    [InlineData("85010c034001d3706da65324010800a09ecd146d98b0d94c")]
    [InlineData("85010c0300000000000000000107fd18910fce8920e8b8ec")]
    [InlineData("845e03570485a2f3e2c3691201074053cde742c275a6c875")]
    public void AGpgFileIsNamed(string hex)
    {
        byte[] start = Convert.FromHexString(hex);

        Assert.Equal(KnownFormat.OpenPgp, AesxHeader.Recognize(start));
        Assert.Contains(
            "OpenPGP", Assert.Throws<NotAesxFileException>(() => AesxHeader.Parse(start)).Message, StringComparison.Ordinal);
        Assert.All(Enumerable.Range(0, 3), cut => Assert.Equal(KnownFormat.Unknown, AesxHeader.Recognize(start.AsSpan(0, cut))));
    }

    [Fact]
    public void RandomDataIsNotTakenForGpgEvenAfterAFittingFirstByte()
    {
        byte[] random = TestData.Random(20_000 + 16, seed: 1);
        foreach (byte first in (byte[])[0x84, 0x85, 0x8C])
        {
            for (int at = 0; at + 16 < random.Length; at++)
            {
                Assert.Equal(KnownFormat.Unknown, AesxHeader.Recognize([first, .. random.AsSpan(at, 16)]));
            }
        }
    }

    [Theory]
    [InlineData("-----BEGIN AESX ENCRYPTED FILE-----\n", KnownFormat.AesxArmored)]
    [InlineData("\r\n    -----BEGIN AESX ENCRYPTED FILE-----\r\n", KnownFormat.AesxArmored)]
    [InlineData("-----BEGIN AESX RECIPIENT-----\n", KnownFormat.Unknown)]
    public void ArmorIsNamedInUtf8AndUtf16(string text, KnownFormat format) => Assert.All(
        [Encoding.ASCII, Encoding.UTF8, Encoding.Unicode],
        encoding => Assert.Equal(format, AesxHeader.Recognize([.. encoding.Preamble, .. encoding.GetBytes(text)])));
}
