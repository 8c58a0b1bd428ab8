namespace AesX.Benchmarks.Contenders;

/// <summary>Work that takes long enough to hide the call of a delegate.</summary>
internal sealed class FunctionContender(Action<ArraySegment<byte>, ArraySegment<byte>> run, IDisposable? owned = null) : IContender
{
    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) => run(source, destination);

    public void Dispose() => owned?.Dispose();
}
