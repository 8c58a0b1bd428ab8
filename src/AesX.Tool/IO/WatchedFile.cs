using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// Reads a regular file, and fails at its end if it was cut meanwhile. Failing there, and not afterwards, keeps a
/// pipe's reader from getting an authentic file of only a part.
/// </summary>
internal sealed class WatchedFile(SafeFileHandle handle, FileStatus before, string name) : Stream
{
    private readonly FileStream _file = new(handle, FileAccess.Read, bufferSize: 0);

    /// <summary>Whether it had been written to by the time that its end was read.</summary>
    public bool HasChanged { get; private set; }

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
            if (read == 0 && !buffer.IsEmpty)
            {
                CheckEnd();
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

    // An early end alone proves nothing, because files in /proc and /sys misstate their size.
    private void CheckEnd()
    {
        FileStatus now = FileStatus.Of(handle);
        HasChanged = !now.HasSameContent(before);
        if (HasChanged && (now.Length < before.Length || (CanSeek && Position < before.Length)))
        {
            throw new IOException($"It shrank while it was read, from {before.Length} bytes. Try again when nothing writes to it");
        }
    }
}
