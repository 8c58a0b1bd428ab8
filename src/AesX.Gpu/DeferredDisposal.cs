namespace AesX.Gpu;

/// <summary>Postpones the release of a disposed object until its running calls have ended.</summary>
internal sealed class DeferredDisposal(object owner, Action release) : IDisposable
{
    private int _users = 1;
    private bool _isDisposed;

    public Use Enter()
    {
        int users;
        do
        {
            users = Volatile.Read(ref _users);
            ObjectDisposedException.ThrowIf(users == 0 || Volatile.Read(ref _isDisposed), owner);
        }
        while (Interlocked.CompareExchange(ref _users, users + 1, users) != users);
        return new Use(this);
    }

    public void Dispose()
    {
        if (!Interlocked.Exchange(ref _isDisposed, true))
        {
            Leave();
        }
    }

    private void Leave()
    {
        if (Interlocked.Decrement(ref _users) == 0)
        {
            release();
        }
    }

    internal readonly struct Use(DeferredDisposal disposal) : IDisposable
    {
        public void Dispose() => disposal.Leave();
    }
}
