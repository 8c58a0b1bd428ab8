using System.Runtime.Intrinsics;
using AesX.Backends.Vaes;

namespace AesX.Tests.Vaes;

[Trait("Needs", "Vaes")]
public unsafe class ConventionTests
{
    private const int Length = 1024, TableAt = 1024, DestinationAt = 4096;

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void EachRoutineComputesTheSameAndLeavesNoSecretInARegister(bool windows)
    {
        foreach (Image image in VaesWidths.RequireImages(windows))
        {
            Image native = Image.Find(image.Name, OperatingSystem.IsWindows());
            using var probe = new RegisterProbe(image.VectorSize, windows);
            foreach (Routine routine in image.Routines)
            {
                (ulong[] General, byte[][] Vectors) left = ([], []);

                // Those that take a tail get one.
                int length = routine == Routine.Gcm || image.IsAes512 ? Length : Length - 48;
                byte[] expected = native.Map(code =>
                    Run(call => RoutineCall.RunOnce((byte*)code, routine, (RoutineCall*)call, length), length));
                byte[] actual = image.Map(code =>
                    Run(call => left = probe.Call(code + image.GetEntry(routine), (RoutineCall*)call), length));

                TestData.AssertSame(expected, actual, $"{routine}");
                Assert.NotEqual(Run(_ => { }, length)[DestinationAt..], actual[DestinationAt..]);
                Assert.Equal(
                    routine is Routine.EncryptXts or Routine.DecryptXts,
                    !actual.AsSpan(TableAt, 16 * image.VectorSize).ContainsAnyExcept((byte)0));
                Assert.All(left.General[..(windows ? 8 : 6)], value => Assert.Equal(RegisterProbe.WideFiller, value));
                Assert.All(left.Vectors, (vector, number) => Assert.Equal(
                    Enumerable.Range(0, image.VectorSize)
                        .Select(index => windows && number >= 6 && index < 16 ? RegisterProbe.Filler : (byte)0),
                    vector));
            }
        }
    }

    private static byte[] Run(Action<nint> run, int length)
    {
        byte[] memory = TestData.Random(DestinationAt + Length, seed: 1);
        fixed (byte* start = memory)
        {
            RoutineCall call = new()
            {
                FirstKey = start,
                LastKey = start + (14 * 16),
                Chain = start + 256,
                Hash = start + 512,
                Table = start + TableAt,
                Length = length,
            };
            call.FirstCounter = Vector128.Load(call.Chain);
            call.Source = call.Hashed = start + DestinationAt - Length;
            call.Destination = start + DestinationAt;
            run((nint)(&call));
        }

        return memory;
    }
}
