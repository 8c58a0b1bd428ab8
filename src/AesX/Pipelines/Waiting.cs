// AesX waits by sleeping, never by yielding. On a busy Linux machine a thread that yields loses the rest of its time
// slice, which turns a wait of microseconds into milliseconds. Task.Wait, SemaphoreSlim.Wait and SpinWait all yield
// before they sleep; Semaphore, Monitor.Wait and a ManualResetEventSlim with no spin count do not.

namespace AesX.Pipelines;

[UsedByPackages]
internal static class Waiting
{
    /// <summary>
    /// Postpones a <see cref="Thread.Interrupt"/> to the thread's next wait. Use it only while other threads hold the
    /// caller's memory or streams, which they must not touch after the call has returned.
    /// </summary>
    public static void Uninterrupted(Action wait) => Uninterrupted(wait, static wait => wait());

    /// <summary>Like the lock statement, except that <see cref="Thread.Interrupt"/> cannot make it throw.</summary>
    public static Held Lock(object gate)
    {
        Uninterrupted(gate, Monitor.Enter);
        return new Held(gate);
    }

    private static void Uninterrupted<T>(T subject, Action<T> wait)
    {
        bool wasInterrupted = false;
        while (true)
        {
            try
            {
                wait(subject);
                break;
            }
            catch (ThreadInterruptedException)
            {
                wasInterrupted = true;
            }
        }

        if (wasInterrupted)
        {
            Thread.CurrentThread.Interrupt();
        }
    }

    public readonly struct Held(object gate) : IDisposable
    {
        public void Dispose() => Monitor.Exit(gate);
    }
}
