using System.Runtime.Intrinsics;
using AesX.Backends.Carryless;
using AesX.Backends.Stitched;
using AesX.Backends.X86;
using AesX.Dispatch;

namespace AesX.Tests.Contract;

/// <summary>What is missing from the list is missing from the constant-time gate too.</summary>
public class CipherListTests
{
    /// <summary>They have no mode of their own: they cut a stream into calls of GcmCipher or BlockCipher.</summary>
    private static readonly Type[] Wrappers =
        [typeof(Cobblestone), typeof(DecryptingStream), typeof(EncryptingStream), typeof(EncryptingWriter), typeof(CtrStream)];

    [Fact]
    public void EveryPublicCipherTypeIsListed()
    {
        // A static class counts as abstract and sealed, and may be a cipher.
        IEnumerable<Type> publicTypes = typeof(GcmCipher).Assembly.GetExportedTypes()
            .Where(type => !type.IsEnum && (type.IsSealed || !type.IsAbstract) && type != typeof(AesX.Vaes.VaesBackend));
        IEnumerable<Type?> listed = CipherList.All.Select(subject =>
        {
            using KeyedCipher cipher = subject.Create(TestData.Random(subject.KeySizes[0], seed: 1));
            return subject.Type ?? cipher.Instance?.GetType();
        });

        Assert.Empty(publicTypes.Except(Wrappers).Except(listed));
    }

    [Fact]
    public void EveryModeIsListedOnEveryBackEndOfItsCipher() =>
        Assert.All(CipherList.All.GroupBy(subject => (subject.BlockSize, subject.Mode)), cases => Assert.Equal(
            Engines.All(cases.Key.BlockSize).Select(engine => engine.Name),
            cases.Select(subject => subject.Backend.Split('+')[0]).Distinct()));

    // By their constants, since few processors can run the widest kernels.
    [Fact]
    public void TheLongLengthRepeatsTheWidestLoops()
    {
        int stitched = StitchedGcm<AesNiEncrypt, Vector512<ulong>, Pclmul512, Pclmul128>.FewestGroups *
            PowerTable<Vector512<ulong>>.GroupSize;

        // VAES overlaps neither its first batch nor its last.
        int vaes = 4 * PowerTable<Vector512<ulong>>.GroupSize;

        Assert.InRange(CipherCase.EveryLoop, Math.Max(stitched, vaes), int.MaxValue);
    }
}
