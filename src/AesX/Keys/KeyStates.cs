using AesX.Backends;
using AesX.Dispatch;
using AesX.Modes;

namespace AesX.Keys;

/// <summary>For ECB, CBC, CFB, OFB and CTR.</summary>
[UsedByPackages]
internal unsafe struct BlockKey(ModeEngine engine) : IKeyState
{
    public readonly ModeEngine Engine = engine;
    public KeySchedule Schedule;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) => Engine.GetScheduleSize(keySize, KeyUse.BothDirections);

    public void Expand(ReadOnlySpan<byte> key, byte* memory) => Schedule = Engine.Expand(key, KeyUse.BothDirections, memory);
}

/// <summary>The first half of the key is for the data, and the second for the tweak.</summary>
internal unsafe struct XtsKey(ModeEngine engine) : IKeyState
{
    public readonly ModeEngine Engine = engine;
    public KeySchedule Data, Tweak;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) =>
        Engine.GetScheduleSize(keySize / 2, KeyUse.BothDirections) + Engine.GetScheduleSize(keySize / 2, KeyUse.Encryption);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        int half = key.Length / 2;
        Data = Engine.Expand(key[..half], KeyUse.BothDirections, memory);
        Tweak = Engine.Expand(key[half..], KeyUse.Encryption, memory + Engine.GetScheduleSize(half, KeyUse.BothDirections));
    }
}

/// <summary>A message's running state is as secret as the key, so it lives with it.</summary>
internal unsafe struct CmacKey(ModeEngine engine) : IKeyState
{
    public readonly ModeEngine Engine = engine;
    public KeySchedule Schedule;
    public CmacState* Message;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) => Engine.GetScheduleSize(keySize, KeyUse.Encryption) + sizeof(CmacState);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        Schedule = Engine.Expand(key, KeyUse.Encryption, memory);
        Message = (CmacState*)(memory + Engine.GetScheduleSize(key.Length, KeyUse.Encryption));
        Engine.PrepareCmac(Schedule, Message);
    }
}

/// <summary>The key from which each message derives its own.</summary>
internal unsafe struct GcmSivKey(GcmEngine engine) : IKeyState
{
    public readonly GcmEngine Engine = engine;
    public KeySchedule Master;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) => Engine.Cipher.GetScheduleSize(keySize, KeyUse.Encryption);

    public void Expand(ReadOnlySpan<byte> key, byte* memory) =>
        Master = Engine.Cipher.Expand(key, KeyUse.Encryption, memory);
}

/// <summary>A <see cref="BlockKey"/> without the inverse round keys, which CCM never needs.</summary>
internal unsafe struct CcmKey(ModeEngine engine) : IKeyState
{
    public readonly ModeEngine Engine = engine;
    public KeySchedule Schedule;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) => Engine.GetScheduleSize(keySize, KeyUse.Encryption);

    public void Expand(ReadOnlySpan<byte> key, byte* memory) => Schedule = Engine.Expand(key, KeyUse.Encryption, memory);
}

/// <summary>The first half of the key is for CMAC, and the second for CTR.</summary>
internal unsafe struct SivKey(ModeEngine engine) : IKeyState
{
    public readonly ModeEngine Engine = engine;
    public KeySchedule Mac, Ctr;

    /// <summary>Each message starts from a copy.</summary>
    public SivState* Start;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) =>
        (2 * Engine.GetScheduleSize(keySize / 2, KeyUse.Encryption)) + sizeof(SivState);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        int half = key.Length / 2, scheduleSize = Engine.GetScheduleSize(half, KeyUse.Encryption);
        Mac = Engine.Expand(key[..half], KeyUse.Encryption, memory);
        Ctr = Engine.Expand(key[half..], KeyUse.Encryption, memory + scheduleSize);
        Start = (SivState*)(memory + (2 * scheduleSize));
        Engine.PrepareSiv(Mac, Start);
    }
}

/// <summary>A key and the progress of the one GCM message that it serves, which is as secret.</summary>
internal unsafe struct IncrementalGcmKey(GcmEngine engine) : IKeyState
{
    public readonly GcmEngine Engine = engine;
    public KeySchedule Schedule;
    public byte* Table;
    public GcmProgress* Progress;

    public readonly string Backend => Engine.Name;

    public readonly int GetSize(int keySize) =>
        Engine.TableSize + Engine.Cipher.GetScheduleSize(keySize, KeyUse.Encryption) + sizeof(GcmProgress);

    public void Expand(ReadOnlySpan<byte> key, byte* memory)
    {
        Table = memory;
        Engine.Store(key, memory + Engine.TableSize, out Schedule);
        Progress = (GcmProgress*)(memory + GetSize(key.Length)) - 1;
        Engine.Prepare(Schedule, Table, int.MaxValue);
    }
}
