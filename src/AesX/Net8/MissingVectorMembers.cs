// Members that the vector types gained after .NET 8.

#if !NET10_0_OR_GREATER
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.Permute;

namespace AesX.Backends;

internal static class MissingVector128Members
{
    extension(Vector128)
    {
        /// <summary>Every back end that calls it has the instruction.</summary>
        [MethodImpl(Jit.Inline)]
        public static Vector128<byte> ShuffleNative(Vector128<byte> bytes, Vector128<byte> indices) =>
            ByteShuffle.Pick(bytes, indices);
    }

    extension(Vector128<sbyte>)
    {
        public static Vector128<sbyte> Indices
        {
            [MethodImpl(Jit.Inline)]
            get => Vector128.Create(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        }
    }
}

internal static class MissingVector256Members
{
    /// <summary>Only the VAES kernels need it, which do not run on .NET 8.</summary>
    extension(Vector256<sbyte>)
    {
        public static Vector256<sbyte> Indices => throw new PlatformNotSupportedException();
    }
}

internal static class MissingVector512Members
{
    /// <summary>Only the 512-bit carry-less multiply needs it, which .NET 8 lacks too.</summary>
    extension(Vector512<byte>)
    {
        public static Vector512<byte> Indices => throw new PlatformNotSupportedException();
    }
}
#endif
