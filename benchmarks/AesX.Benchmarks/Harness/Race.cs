using AesX.Benchmarks.Contenders;

namespace AesX.Benchmarks.Harness;

/// <summary>The inputs that a suite's contenders share, and the check that each passes before it is timed.</summary>
internal sealed class Race(int bytes) : IDisposable
{
    private const int CacheLine = 64;

    private readonly List<IContender> _contenders = [];
    private readonly ArraySegment<byte> _source = FillRandomly(AllocateAligned(bytes));
    private readonly ArraySegment<byte> _destination = AllocateAligned(bytes);

    /// <summary>The same for a length on every call, and the same as a race's source.</summary>
    public static byte[] RandomBytes(int length) => FillRandomly(new byte[length]).Array!;

    /// <summary>Admits a contender whose output equals that of an independent one.</summary>
    public IContender Enter(IContender contender, IContender oracle)
    {
        _contenders.AddRange(contender, oracle);
        byte[] expected = new byte[bytes];
        oracle.Run(_source, expected);
        _destination.AsSpan().Clear();
        Run(contender);
        return _destination.AsSpan().SequenceEqual(expected)
            ? contender
            : throw new InvalidOperationException($"{contender.GetType().Name} and {oracle.GetType().Name} disagree.");
    }

    public void Run(IContender contender) => contender.Run(_source, _destination);

    public void Dispose() => _contenders.ForEach(contender => contender.Dispose());

    // A seeded generator is too slow for a gigabyte, so long data repeats, with a prime period.
    private static ArraySegment<byte> FillRandomly(ArraySegment<byte> bytes)
    {
        const int Period = 65_537;
        Span<byte> first = bytes.AsSpan(0, Math.Min(bytes.Count, Period));
        new Random(bytes.Count).NextBytes(first);
        for (int start = Period; start < bytes.Count; start += Period)
        {
            first[..Math.Min(Period, bytes.Count - start)].CopyTo(bytes.AsSpan(start));
        }

        return bytes;
    }

    // Chance alignment would favour one contender.
    private static unsafe ArraySegment<byte> AllocateAligned(int length)
    {
        byte[] pinned = GC.AllocateArray<byte>(length + CacheLine, pinned: true);
        fixed (byte* start = pinned)
        {
            return new ArraySegment<byte>(pinned, (int)(-(nint)start & (CacheLine - 1)), length);
        }
    }
}
