using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Text;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// The text form of an .aesx file: PEM with the label <c>AESX ENCRYPTED FILE</c>, streamed in constant memory.
/// </summary>
/// <remarks>It only encodes. Hand its streams to <see cref="AesxFile"/> to encrypt or decrypt.</remarks>
public static class AesxArmor
{
    private const string UseWriteAsync = "This would end the text before the callback has finished. Use WriteAsync.";

    /// <summary>The bytes at the start of a text in which its BEGIN line must lie.</summary>
    public static int SearchLength => 64 * 1024;

    /// <summary>Tells whether data is for <see cref="OpenReader"/>. A binary .aesx file never is.</summary>
    /// <param name="start">The first <see cref="SearchLength"/> bytes or more, or all of shorter data.</param>
    public static bool IsArmored(ReadOnlySpan<byte> start)
    {
        static ReadOnlySpan<byte> Searched(ReadOnlySpan<byte> text) => text[..Math.Min(text.Length, SearchLength)];

        ReadOnlySpan<byte> utf8 = TextRules.EncodingOf(start) is UnicodeEncoding utf16
            ? Encoding.Convert(utf16, Encoding.UTF8, Searched(start)[2..].ToArray())
            : start;
        return !start.StartsWith(AesxHeader.Magic) && Searched(utf8).IndexOf(ArmorReader.BeginLine) >= 0;
    }

    /// <summary>
    /// A forward-only stream of the binary file. It ignores indentation, line ends, wrapping and text around the
    /// block. The text is UTF-8, or UTF-16 with a byte order mark. The stream ends only when the source has ended too.
    /// </summary>
    /// <remarks>
    /// Its reads throw <see cref="NotAesxFileException"/> if there is no BEGIN line, and
    /// <see cref="DamagedFileException"/> for bad base64, a missing END line or a second block. After a read has
    /// failed, all do.
    /// </remarks>
    /// <param name="source">The text, from its present position. Nothing is read yet.</param>
    /// <param name="leaveOpen">Whether <paramref name="source"/> stays open when the result is disposed.</param>
    public static Stream OpenReader(Stream source, bool leaveOpen = false)
    {
        Transfer.RequireReadable(source);
        return new ArmorReader(source, leaveOpen);
    }

    /// <summary>
    /// Writes as text the file that a callback writes, in lines of 64 columns that end in LF. If the callback throws,
    /// or any of its writes failed, the END line is left out.
    /// </summary>
    /// <param name="destination">Receives the text, is flushed, and stays open.</param>
    /// <param name="writeFile">Writes to the stream that it is handed, which it may dispose but not keep.</param>
    public static void Write(Stream destination, Action<Stream> writeFile)
    {
        Transfer.RequireWritable(destination);
        ArgumentNullException.ThrowIfNull(writeFile);
        Io.Finish(ArmorWriter.RunAsync(destination, BlockingCallback.Adapt(writeFile, UseWriteAsync), Io.Blocking()));
    }

    /// <inheritdoc cref="Write(Stream, Action{Stream})"/>
    /// <param name="destination">Receives the text, is flushed, and stays open.</param>
    /// <param name="writeFile">Writes to the stream that it is handed, which it may dispose but not keep.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the text unfinished.</param>
    public static Task WriteAsync(
        Stream destination, Func<Stream, CancellationToken, Task> writeFile,
        CancellationToken cancellationToken = default)
    {
        Transfer.RequireWritable(destination);
        ArgumentNullException.ThrowIfNull(writeFile);
        return ArmorWriter.RunAsync(destination, writeFile, Io.Async(cancellationToken)).AsTask();
    }

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(UseWriteAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    [OverloadResolutionPriority(1)]
    public static void Write(Stream destination, Func<Stream, Task> writeFile) =>
        throw new NotSupportedException(UseWriteAsync);

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(UseWriteAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static void Write(Stream destination, Func<Stream, ValueTask> writeFile) =>
        throw new NotSupportedException(UseWriteAsync);
}
