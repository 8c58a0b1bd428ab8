using AesX.Benchmarks.Contenders;

namespace AesX.Benchmarks.Harness;

/// <summary>The inputs that a suite's contenders share, and the check that each passes before it is timed.</summary>
internal sealed class Race(int bytes) : IDisposable
{
    private const int CacheLine = 64;

    private readonly List<IContender> _contenders = [];
    private readonly ArraySegment<byte> _source = AllocateAligned(RandomBytes(bytes));
    private readonly ArraySegment<byte> _destination = AllocateAligned(new byte[bytes]);

    public static byte[] RandomBytes(int length)
    {
        byte[] random = new byte[length];
        new Random(length).NextBytes(random);
        return random;
    }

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

    // Each benchmark has a process of its own, and chance alignment would favour one of them.
    private static unsafe ArraySegment<byte> AllocateAligned(byte[] content)
    {
        byte[] pinned = GC.AllocateArray<byte>(content.Length + CacheLine, pinned: true);
        fixed (byte* start = pinned)
        {
            var aligned = new ArraySegment<byte>(pinned, (int)(-(nint)start & (CacheLine - 1)), content.Length);
            content.CopyTo(aligned.AsSpan());
            return aligned;
        }
    }
}
