namespace AesX.Gpu.Host;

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
