using System.Runtime.CompilerServices;
using AesX.Backends;
using AesX.Dispatch;

namespace AesX.Keys;

/// <summary>
/// Many keys serve one short message, which needs only a few powers of H. So the first message fills the table as far as
/// it needs, and the second fills all of it. Threads that do so at once write the same bytes, and at worst
/// make a later message fill it again. On some back ends a 256-bit key's round keys are also completed only then.
/// </summary>
/// <remarks>
/// The key's memory holds a <see cref="Header"/> on a cache line of its own, the table and the round keys. This struct has
/// only two fields, because copying a larger one into its object is a slow step for a key that serves one message.
/// </remarks>
internal unsafe struct GcmKey(GcmEngine engine) : IKeyState
{
    private readonly GcmEngine _engine = engine;
    private Header* _header;

    private enum TableFill
    {
        Empty,
        Partial,
        Full,
    }

    public readonly string Backend => _engine.Name;

    public readonly ref readonly KeySchedule Schedule => ref _header->Schedule;

    public readonly byte* Table => (byte*)_header + Bytes.CacheLine;

    public readonly int GetSize(int keySize) =>
        Bytes.CacheLine + _engine.TableSize + _engine.Cipher.GetScheduleSize(keySize, KeyUse.Encryption);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        _header = (Header*)memory;
        _header->Fill = TableFill.Empty;
        _engine.Store(key, Table + _engine.TableSize, out _header->Schedule);
    }

    /// <summary>Comes before each message. It completes the round keys, and the table as far as that message needs.</summary>
    [MethodImpl(Jit.Inline)]
    public readonly void Prepare(int length, int associatedLength, int nonceLength)
    {
        if (_header->Fill != TableFill.Full)
        {
            // An unusual nonce is hashed too, by itself. Each hash ends with a block of lengths.
            int blocks = BlockSizes.CountPadded(associatedLength) + BlockSizes.CountPadded(length);
            FillTable(Math.Max(blocks, BlockSizes.CountPadded(nonceLength)) + 1);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private readonly void FillTable(int needed)
    {
        bool isFirst = _header->Fill == TableFill.Empty;
        _engine.Prepare(_header->Schedule, Table, isFirst ? needed : int.MaxValue);
        _header->Fill = isFirst ? TableFill.Partial : TableFill.Full;
    }

    private struct Header
    {
        public KeySchedule Schedule;
        public volatile TableFill Fill;
    }
}
