// AesX waits by sleeping, never by yielding. On a busy Linux machine a thread that yields loses the rest of its time
// slice, which turns a wait of microseconds into milliseconds. Task.Wait, SemaphoreSlim.Wait and SpinWait all yield
// before they sleep; Semaphore, Monitor.Wait and a ManualResetEventSlim with no spin count do not.

namespace AesX.Pipelines;

internal static class Waiting
{
    /// <summary>For a wait that memory depends on. An interruption is kept for the thread's next wait.</summary>
    public static void Uninterrupted(Action wait)
    {
        bool wasInterrupted = false;
        while (true)
        {
            try
            {
                wait();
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
}
