using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.IO;

/// <summary>
/// Undoes what must not outlive the process when a signal ends it. The signal then takes its usual course, so
/// a shell sees it as the cause. Until there is something to undo, none is caught.
/// </summary>
internal static class Interruption
{
    /// <summary>How long a signal gets to take its usual course.</summary>
    private static readonly TimeSpan Grace = TimeSpan.FromMilliseconds(500);

    private static readonly Lock Gate = new();
    private static readonly List<Action> Pending = [];

    // A registration ends when it is collected.
    private static readonly List<PosixSignalRegistration> Registrations = [];

    /// <summary>Runs <paramref name="begin"/> and, if that returns true, registers its undoing, with no signal in between.</summary>
    public static void Begin(Func<bool> begin, Action undo)
    {
        lock (Gate)
        {
            if (Registrations.Count == 0)
            {
                Catch(PosixSignal.SIGHUP, exitCode: 129);
                Catch(PosixSignal.SIGINT, exitCode: 130);
                Catch(PosixSignal.SIGQUIT, exitCode: 131);
                Catch(PosixSignal.SIGTERM, exitCode: 143);
            }

            if (begin())
            {
                Pending.Add(undo);
            }
        }
    }

    /// <summary>Runs <paramref name="end"/> and drops the undoing, unless a signal came first: then it never returns.</summary>
    public static void End(Action end, Action undo)
    {
        lock (Gate)
        {
            end();
            Pending.Remove(undo);
        }
    }

    /// <summary>Runs a step that no undoing may overlap. If a signal came first, it never returns.</summary>
    public static void RunWhole(Action step)
    {
        lock (Gate)
        {
            step();
        }
    }

    /// <summary>Never returns if a signal has come.</summary>
    public static void StopIfInterrupted()
    {
        Gate.Enter();
        Gate.Exit();
    }

    [DoesNotReturn]
    public static void Exit(ExitCode code)
    {
        UndoAll();
        Environment.Exit((int)code);
    }

    private static void Catch(PosixSignal signal, int exitCode) => Registrations.Add(PosixSignalRegistration.Create(signal, context =>
    {
        UndoAll();
        if (!HostSystem.Current.SignalsEndProcess)
        {
            Environment.Exit(exitCode);
        }

        // The signal does not end a process that was started with it ignored, whose work has now been undone.
        var watchdog = new Thread(() =>
        {
            Thread.Sleep(Grace);
            Environment.Exit(exitCode);
        })
        { IsBackground = true };
        try
        {
            watchdog.UnsafeStart();
        }
        catch (OutOfMemoryException)
        {
            Environment.Exit(exitCode);
        }
    }));

    // Keeps the lock, so that nothing begins or ends in the moment that the process has left.
    private static void UndoAll()
    {
        Gate.Enter();
        foreach (Action undo in Pending)
        {
            try
            {
                undo();
            }
            catch (Exception exception) when (exception is IOException or UnauthorizedAccessException or ToolException)
            {
                // The others must still run.
            }
        }

        Pending.Clear();
    }
}
