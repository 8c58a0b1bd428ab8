using System.Runtime.ExceptionServices;

namespace AesX.Pipelines;

/// <summary>
/// Tells a Dispose method whether an exception may be leaving the <c>using</c> block, so that it does not throw another
/// in that one's place.
/// </summary>
/// <remarks>
/// .NET cannot be asked directly: <c>await using</c> catches the exception, disposes, and then throws it again. So while any
/// watch exists, each exception leaves its number in the async flow that it is thrown in. An exception from another
/// flow is thrown again by the <c>await</c> that receives it. Exceptions of unrelated work, such as other requests, do not count.
/// </remarks>
internal sealed class ExceptionWatch
{
    private static readonly object Gate = new();
    private static readonly AsyncLocal<long> LatestInFlow = new();
    private static long s_latest;
    private static int s_watches;

    private readonly long _latestAtStart = Interlocked.Read(ref s_latest);
    private bool _hasStopped;

    public ExceptionWatch()
    {
        lock (Gate)
        {
            if (s_watches++ == 0)
            {
                AppDomain.CurrentDomain.FirstChanceException += Note;
            }
        }
    }

    /// <summary>Whether the calling flow has thrown since this watch began, even if it then handled the exception.</summary>
    public bool HasCallerThrown => LatestInFlow.Value > _latestAtStart;

    /// <summary>Returns true only the first time.</summary>
    public bool Stop()
    {
        lock (Gate)
        {
            if (_hasStopped)
            {
                return false;
            }

            _hasStopped = true;
            if (--s_watches == 0)
            {
                AppDomain.CurrentDomain.FirstChanceException -= Note;
            }

            return true;
        }
    }

    private static void Note(object? sender, FirstChanceExceptionEventArgs thrown) =>
        LatestInFlow.Value = Interlocked.Increment(ref s_latest);
}
