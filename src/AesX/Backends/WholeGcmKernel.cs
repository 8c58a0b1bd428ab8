using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace AesX.Backends;

/// <summary>
/// Code for a whole GCM message with a 12-byte nonce, made for one direction and one range of lengths. It takes the
/// buffers one by one, because pinning them and filling an <see cref="AeadMessage"/> adds a tenth to a short message's time.
/// </summary>
internal readonly unsafe struct WholeGcmKernel(
    delegate*<in KeySchedule, byte*, ref byte, ref byte, ref byte, int, byte*, ref byte, int, void> code)
{
    /// <summary>False for the default value, which stands for a message that no such kernel takes.</summary>
    public bool Exists => code != null;

    /// <summary>Writes the output and the 16-byte tag.</summary>
    [MethodImpl(Jit.Inline)]
    public void Run(
        in KeySchedule keys, byte* table, ref byte source, ref byte destination, ref byte nonce, int length, byte* tag,
        ref byte associatedData, int associatedLength)
    {
        code(in keys, table, ref source, ref destination, ref nonce, length, tag, ref associatedData, associatedLength);
        OldJit.ClearStructs();
    }

    /// <summary>The same for buffers that are pinned already.</summary>
    [MethodImpl(Jit.Inline)]
    public void Run(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag) => Run(
        keys, table, ref *message.Input, ref *message.Output, ref MemoryMarshal.GetReference(message.Nonce), message.Length,
        tag, ref MemoryMarshal.GetReference(message.AssociatedData), message.AssociatedData.Length);
}
