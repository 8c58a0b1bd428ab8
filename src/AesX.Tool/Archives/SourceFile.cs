using System.Runtime.InteropServices;
using AesX.Tool.IO;
using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Archives;

/// <summary>
/// Yields exactly the bytes that a file's header promises, and throws before it reports their end if the file is not as
/// the header describes it.
/// </summary>
internal sealed class SourceFile : BlockingStream
{
    private readonly SourceEntry _entry;
    private readonly FileStatus _before;
    private readonly SafeFileHandle _handle;
    private long _left;

    /// <param name="entry">A regular file.</param>
    /// <param name="before">Its status, from before it is opened.</param>
    public SourceFile(SourceEntry entry, FileStatus before)
    {
        (_entry, _before, _left) = (entry, before, before.Length!.Value);
        before.WaitUntilWritesShow();
        try
        {
            _handle = entry.Folder.Handle.OpenFile(entry.Name);
        }
        catch (IOException) when (entry.ReadStatus() != before)
        {
            throw entry.Changed();
        }
    }

    public override bool CanRead => true;

    /// <inheritdoc cref="OpenFolder.GetPlainMode"/>
    public UnixFileMode Mode => _entry.Folder.Handle.GetPlainMode(_handle, _before);

    public override int Read(Span<byte> buffer)
    {
        if (_left == 0)
        {
            // A file in /proc says that it is empty, and is not.
            return _before.Length == 0 && ReadSome(stackalloc byte[1]) > 0 ? throw _entry.Changed() : RequireUnchanged();
        }

        int read = ReadSome(buffer[..(int)Math.Min(buffer.Length, _left)]);
        _left -= read;
        return read > 0 ? read : throw _entry.Changed();
    }

    protected override void Dispose(bool disposing)
    {
        _handle.Dispose();
        base.Dispose(disposing);
    }

    private int ReadSome(Span<byte> buffer) => HostSystem.Current.Read(_handle, buffer) is >= 0 and int read
        ? read
        : throw _entry.Refusal(Marshal.GetLastPInvokeErrorMessage());

    private int RequireUnchanged()
    {
        FileStatus now = FileStatus.Of(_handle);
        return now == _before && now.IsUntouchedSince(_before) ? 0 : throw _entry.Changed();
    }
}
