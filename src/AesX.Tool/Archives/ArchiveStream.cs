using System.Collections.Concurrent;
using AesX.Tool.IO;

namespace AesX.Tool.Archives;

/// <summary>
/// A folder, read as a tar. A failure comes out of <see cref="Read"/>, so the cipher never writes its last chunk and
/// what has gone to a pipe does not authenticate.
/// </summary>
/// <remarks>Small files cost mostly system calls, so helper threads pack a few groups of them ahead of the reader.</remarks>
internal sealed class ArchiveStream : BlockingStream
{
    private const int MostHelpers = 4, GroupsAhead = 8;

    private readonly TreeWalk _walk;
    private readonly EntryPacker _packer;
    private readonly IEnumerator<Stream> _pieces;
    private readonly BlockingCollection<Lazy<PackedGroup>> _waiting = [];
    private readonly List<Thread> _helpers = [];
    private readonly List<TarBuffer> _buffers = [];
    private Stream? _piece = Null;

    /// <param name="root">The folder.</param>
    /// <param name="walk">Lists it. The stream takes it over.</param>
    /// <param name="packer">Reads its entries.</param>
    /// <param name="threads">The most to use, or 0 for all processors.</param>
    public ArchiveStream(SourceFolder root, TreeWalk walk, EntryPacker packer, int threads)
    {
        (_walk, _packer, _pieces) = (walk, packer, ListPieces(root).GetEnumerator());
        threads = threads == 0 ? Environment.ProcessorCount : threads;
        while (threads > 1 && _helpers.Count < Math.Min(threads, MostHelpers))
        {
            var helper = new Thread(Help) { IsBackground = true };
            if (DiskSteps.Attempt(helper.UnsafeStart) is not null)
            {
                // The process may have no more threads. The reader packs whatever no helper has begun.
                break;
            }

            _helpers.Add(helper);
        }
    }

    public override bool CanRead => true;

    public override int Read(Span<byte> buffer)
    {
        int filled = 0;
        while (filled < buffer.Length && _piece is not null)
        {
            int read = _piece.Read(buffer[filled..]);
            filled += read;
            if (read == 0)
            {
                // If listing fails, this stream must not look as if it had ended.
                _piece = new FailedPiece();
                _piece = _pieces.MoveNext() ? _pieces.Current : null;
            }
        }

        return filled;
    }

    protected override void Dispose(bool disposing)
    {
        _waiting.CompleteAdding();
        _helpers.ForEach(helper => helper.Join());
        _pieces.Dispose();
        _buffers.ForEach(buffer => buffer.Dispose());
        _walk.Dispose();
        base.Dispose(disposing);
    }

    private void Help()
    {
        foreach (Lazy<PackedGroup> group in _waiting.GetConsumingEnumerable())
        {
            // The group keeps a failure, and gives it to the reader in its turn.
            _ = DiskSteps.Attempt(() => _ = group.Value);
        }
    }

    private IEnumerable<Stream> ListPieces(SourceFolder root)
    {
        _buffers.AddRange(Enumerable.Range(0, GroupsAhead + 1).Select(_ => new TarBuffer()));
        TarBuffer single = _buffers[GroupsAhead];
        foreach (PackedGroup group in PackAhead(root))
        {
            int done = 0;
            foreach ((int offset, SourceEntry entry) in group.Postponed)
            {
                yield return group.Buffer.Read(done, offset);
                (done, single.Length) = (offset, 0);
                (SourceFile Data, long Length)? large = _packer.AddInTurn(entry, single);
                using SourceFile? data = large?.Data;
                yield return single.Read(0, single.Length);
                yield return data ?? Null;
                yield return new MemoryStream(new byte[TarFormat.PaddingAfter(large?.Length ?? 0)]);
            }

            yield return group.Buffer.Read(done, group.Buffer.Length);
            _walk.Finish(group.Source);
        }

        yield return new MemoryStream(new byte[2 * TarFormat.BlockSize]);
    }

    // The groups take the buffers in rotation. A buffer is free again when its group has been handed out and read.
    private IEnumerable<PackedGroup> PackAhead(SourceFolder root)
    {
        Queue<Lazy<PackedGroup>> ahead = [];
        int next = 0;
        foreach (EntryGroup entries in _walk.Walk(root))
        {
            TarBuffer buffer = _buffers[next];
            next = (next + 1) % GroupsAhead;
            var group = new Lazy<PackedGroup>(() => Pack(entries, buffer));
            ahead.Enqueue(group);
            if (_helpers.Count > 0)
            {
                _waiting.Add(group);
            }

            if (ahead.Count == GroupsAhead)
            {
                yield return ahead.Dequeue().Value;
            }
        }

        while (ahead.Count > 0)
        {
            yield return ahead.Dequeue().Value;
        }
    }

    private PackedGroup Pack(EntryGroup entries, TarBuffer buffer)
    {
        buffer.Length = 0;
        var group = new PackedGroup(entries, buffer, []);
        foreach (SourceEntry entry in entries.Entries)
        {
            if (!_packer.TryAddEarly(entry, buffer))
            {
                group.Postponed.Add(new Gap(buffer.Length, entry));
            }
        }

        return group;
    }

    /// <summary>An entry that is left to the reader, and its place among the buffer's bytes.</summary>
    private sealed record Gap(int Offset, SourceEntry Entry);

    private sealed record PackedGroup(EntryGroup Source, TarBuffer Buffer, List<Gap> Postponed);

    /// <summary>Every read of it throws.</summary>
    private sealed class FailedPiece : BlockingStream;
}
