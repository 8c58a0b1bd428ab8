using AesX.Tests.Vectors;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Macs;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Security;

namespace AesX.Tests.Contract;

public class CmacTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1);

    [Theory]
    [MemberData(nameof(AesBackends.All), MemberType = typeof(AesBackends))]
    public void PassesTheNistFiles(string backend)
    {
        List<bool> verdicts = [];
        foreach (Dictionary<string, string> record in Directory.GetFiles(VectorFiles.Published("CMAC")).SelectMany(Records.Read))
        {
            bool isExample = record.ContainsKey("OUTPUT"), isGood = record.GetValueOrDefault("Result", "P") == "P";
            using var cmac = new Cmac(AesBackends.Named(backend), record.Bytes("Key"));
            cmac.AppendData(isExample ? record.Bytes("MESSAGE") : record.Bytes("Msg").AsSpan(0, record.Number("Mlen")));

            Assert.Equal(isGood, cmac.GetHashAndReset().AsSpan().StartsWith(record.Bytes(isExample ? "OUTPUT" : "Mac")));
            verdicts.Add(isGood);
        }

        Assert.Equal((828, 384), (verdicts.Count, verdicts.Count(isGood => !isGood)));
    }

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(AesBackends.All), MemberType = typeof(AesBackends))]
    public void AnyCutsGiveBouncyCastlesMac(string backend)
    {
        var random = new Random(1);
        using var cmac = new Cmac(AesBackends.Named(backend), Key);
        using var guarded = new GuardedBuffer(9000);
        foreach (int length in (int[])[.. Enumerable.Range(0, 100), 4096, 4112, 4113, 9000])
        {
            byte[] message = TestData.Random(length, seed: length), expected = ComputeWithOracle(message);
            for (int done = 0, part; done < length; done += part)
            {
                part = Math.Min(length - done, length > 100 ? 8500 : random.Next(40));
                Span<byte> place = guarded.Place(part, atEnd: length % 2 == 0);
                message.AsSpan(done, part).CopyTo(place);
                cmac.AppendData(place);
            }

            Assert.Equal(expected, cmac.GetHashAndReset());
            Assert.Equal(expected, Cmac.HashData(Key, message));
        }
    }

    [Fact]
    public void OnlyTheWholeMacVerifies()
    {
        byte[] message = [.. "message"u8], mac = ComputeWithOracle(message);
        using var cmac = new Cmac(Key);
        byte[][] wrong = [[], mac[..15], [.. mac, 0], .. Enumerable.Range(0, 16).Select(index => mac.Select((value, at) => (byte)(at == index ? ~value : value)).ToArray())];
        foreach (byte[] candidate in wrong.Append(mac))
        {
            cmac.AppendData(message);

            Assert.Equal(candidate == mac, cmac.VerifyHashAndReset(candidate));
            Assert.Equal(candidate == mac, Cmac.Verify(Key, message, candidate));
        }
    }

    [Fact]
    public void RefusesBadArgumentsAndKeepsTheMessage()
    {
        using var cmac = new Cmac(Key);
        cmac.AppendData(Key);

        Assert.Throws<ArgumentException>("key", () => new Cmac(new byte[64]));
        Assert.Throws<ArgumentException>("key", () => Cmac.Verify([], [], []));
        Assert.Throws<ArgumentException>("destination", () => Cmac.HashData(Key, [], new byte[15]));
        Assert.Throws<ArgumentException>("destination", () => cmac.GetHashAndReset(new byte[15]));
        Assert.Equal(ComputeWithOracle(Key), cmac.GetHashAndReset());
        cmac.Dispose();
        Assert.Throws<ObjectDisposedException>(() => cmac.AppendData([]));
        Assert.Throws<ObjectDisposedException>(cmac.GetHashAndReset);
    }

    [Fact]
    public void AllocatesNothing()
    {
        using var cmac = new Cmac(Key);
        byte[] data = new byte[5001], mac = new byte[16];

        TestData.AssertAllocatesNothing(() =>
        {
            Cmac.HashData(Key, data, mac);
            cmac.AppendData(data);
            cmac.VerifyHashAndReset(mac);
        });
    }

    private static byte[] ComputeWithOracle(byte[] message)
    {
        var oracle = new CMac(new AesEngine());
        oracle.Init(new KeyParameter(Key));
        return MacUtilities.DoFinal(oracle, message);
    }
}
