namespace AesX.Tool.IO;

/// <summary>
/// Steps that wait for a disk, begun in the background. A disk serves many flushes at once in little more time than
/// one, so they get more threads than the pool would give.
/// </summary>
internal sealed class DiskSteps
{
    private const int StepsForEachThread = 8, MostThreads = 16;

    private readonly Action<int> _step;
    private readonly Exception?[] _failures;
    private readonly List<Thread> _helpers = [];
    private int _taken = -1;

    public DiskSteps(int count, Action<int> step)
    {
        (_step, _failures) = (step, new Exception?[count]);
        while (_helpers.Count < Math.Min(count / StepsForEachThread, MostThreads))
        {
            var helper = new Thread(Work) { IsBackground = true };
            if (Attempt(helper.UnsafeStart) is not null)
            {
                // The process may have no more threads. Finish does what is left.
                break;
            }

            _helpers.Add(helper);
        }
    }

    /// <summary>What it threw, or null.</summary>
    public static Exception? Attempt(Action step)
    {
        try
        {
            step();
            return null;
        }
        catch (Exception exception)
        {
            return exception;
        }
    }

    /// <summary>Ends every step, and returns what each threw.</summary>
    public Exception?[] Finish()
    {
        Work();
        _helpers.ForEach(helper => helper.Join());
        return _failures;
    }

    private void Work()
    {
        while (Interlocked.Increment(ref _taken) is var index && index < _failures.Length)
        {
            _failures[index] = Attempt(() => _step(index));
        }
    }
}
