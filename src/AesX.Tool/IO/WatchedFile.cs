using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// Reads a regular file, and fails at its end if it was written to meanwhile. Failing there, and not afterwards, keeps a
/// pipe's reader from getting an authentic file that mixes old and new parts.
/// </summary>
internal sealed class WatchedFile(SafeFileHandle handle, FileStatus before, string name) : Stream
{
    private readonly FileStream _file = new(handle, FileAccess.Read, bufferSize: 0);

    /// <summary>Whether any read has returned data.</summary>
    public bool HasRead { get; private set; }

    public override bool CanRead => true;

    public override bool CanWrite => false;

    public override bool CanSeek => _file.CanSeek;

    public override long Length => _file.Length;

    public override long Position { get => _file.Position; set => _file.Position = value; }

    public override int Read(byte[] buffer, int offset, int count) => Read(buffer.AsSpan(offset, count));

    public override int Read(Span<byte> buffer)
    {
        try
        {
            int read = _file.Read(buffer);
            HasRead |= read > 0;

            // A file that keeps growing may never show its end.
            if ((read == 0 && !buffer.IsEmpty) || (CanSeek && Position > before.Length))
            {
                RequireUnchanged();
            }

            return read;
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("read", name, exception);
        }
    }

    public override long Seek(long offset, SeekOrigin origin) => _file.Seek(offset, origin);

    public override void Flush()
    {
    }

    public override void SetLength(long value) => throw new NotSupportedException();

    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();

    protected override void Dispose(bool disposing)
    {
        _file.Dispose();
        base.Dispose(disposing);
    }

    // An early or late end alone proves nothing, because files in /proc and /sys misstate their size.
    private void RequireUnchanged()
    {
        if (!FileStatus.Of(handle).IsUntouchedSince(before))
        {
            throw new ToolException(
                ExitCode.Failure, $"Cannot read {name}: It changed while it was read. Try again when nothing writes to it.");
        }
    }
}
