using System.Runtime.CompilerServices;

namespace AesX.Backends.Portable;

/// <summary>Arithmetic in AES's field on bytes that are held as eight bit planes, lowest bit first.</summary>
internal static unsafe class Planes<T, TOps>
    where T : unmanaged
    where TOps : struct, IWordOps<T>
{
    /// <summary>
    /// Adds 4 (a + b) to both a and b. Doing so to opposite rows, and then mixing columns as for encryption,
    /// is the inverse MixColumns of either cipher.
    /// </summary>
    [MethodImpl(Jit.Root)]
    public static void AddFourfoldSum(T* a, T* b)
    {
        T sum6 = Sum(a, b, 6), sum7 = Sum(a, b, 7), sum67 = TOps.Xor(sum6, sum7);

        // From the top down, so that each plane is read before it changes.
        AddToBoth(a, b, 7, Sum(a, b, 5));
        AddToBoth(a, b, 6, Sum(a, b, 4));
        AddToBoth(a, b, 5, TOps.Xor(Sum(a, b, 3), sum7));
        AddToBoth(a, b, 4, TOps.Xor(Sum(a, b, 2), sum67));
        AddToBoth(a, b, 3, TOps.Xor(Sum(a, b, 1), sum6));
        AddToBoth(a, b, 2, TOps.Xor(Sum(a, b, 0), sum7));
        AddToBoth(a, b, 1, sum67);
        AddToBoth(a, b, 0, sum6);
    }

    [MethodImpl(Jit.Inline)]
    public static T Sum(T* a, T* b, int bit) => TOps.Xor(TOps.Load(a + bit), TOps.Load(b + bit));

    [MethodImpl(Jit.Inline)]
    private static void AddToBoth(T* a, T* b, int bit, T value)
    {
        a[bit] = TOps.Xor(value, TOps.Load(a + bit));
        b[bit] = TOps.Xor(value, TOps.Load(b + bit));
    }
}
