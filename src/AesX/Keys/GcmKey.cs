using System.Runtime.CompilerServices;
using AesX.Backends;
using AesX.Dispatch;

namespace AesX.Keys;

/// <summary>
/// Many keys serve one short message, which needs only a few powers of H. So the first message fills the table as far as
/// it needs, and the second fills all of it. Threads that do so at once write the same bytes, and at worst
/// make a later message fill it again.
/// </summary>
internal unsafe struct GcmKey(GcmEngine engine) : IKeyState
{
    private readonly GcmEngine _engine = engine;
    private KeySchedule _schedule;
    private byte* _table;
    private TableFill* _fill;

    private enum TableFill
    {
        Empty,
        Partial,
        Full,
    }

    public readonly string Backend => _engine.Name;

    public readonly int GetSize(int keySize) =>
        _engine.TableSize + _engine.Cipher.GetScheduleSize(keySize, KeyUse.Encryption) + sizeof(TableFill);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        _table = memory;
        _schedule = _engine.Cipher.Expand(key, KeyUse.Encryption, memory + _engine.TableSize);
        _fill = (TableFill*)(memory + GetSize(key.Length)) - 1;
        *_fill = TableFill.Empty;
    }

    [MethodImpl(Jit.Inline)]
    public readonly void Transform(in AeadMessage message, byte* tag)
    {
        if (Volatile.Read(ref *(int*)_fill) != (int)TableFill.Full)
        {
            FillTable(message);
        }

        _engine.Transform(_schedule, _table, message, tag);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private readonly void FillTable(in AeadMessage message)
    {
        bool isFirst = *_fill == TableFill.Empty;

        // An unusual nonce is hashed too.
        int needed = Math.Max(message.HashedBlocks, BlockSizes.CountPadded(message.Nonce.Length) + 1);
        _engine.PrepareHash(_schedule, _table, isFirst ? needed : int.MaxValue);
        Volatile.Write(ref *(int*)_fill, (int)(isFirst ? TableFill.Partial : TableFill.Full));
    }
}
