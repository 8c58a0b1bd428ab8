using System.Buffers.Binary;
using System.Security.Cryptography;

namespace AesX.Benchmarks.Cases;

/// <summary>Instruction sets that a limit hides from every library.</summary>
[Flags]
public enum Features
{
    None = 0,
    Avx512 = 1,
    Vaes = 2,
    Avx2 = 4,
    Avx = 8,
    Aes = 16,
    Vectors = 32,
}

/// <summary>A library that is ready to do one message again and again. Every call starts that message anew.</summary>
/// <param name="Run">One call.</param>
/// <param name="Release">Frees what it holds.</param>
public sealed record Contender(Action Run, Action? Release = null)
{
    /// <summary>The same object's call for another thread's message, if threads may share it.</summary>
    public Func<Message, Action>? Share { get; init; }
}

/// <summary>A library in its best ordinary use.</summary>
/// <param name="name">As results name it.</param>
/// <param name="modes">What it has. For the rest it gets a row with that reason, and is never asked.</param>
public abstract class Peer(string name, params Mode[] modes)
{
    public string Name => name;

    /// <summary>Why it does not load here, or null.</summary>
    public virtual string? Absence => null;

    /// <summary>Its version, or the back end that does this work.</summary>
    public abstract string Describe(Work work);

    /// <summary>Null if it can do the work.</summary>
    public string? ExplainMissing(Work work, int bytes, Features hidden) =>
        Absence ?? (modes.Contains(work.Mode) || ComposesXaes(work)
            ? ExplainLimit(work, bytes, hidden)
            : $"{name} has no {work.ModeName}.");

    public Contender Prepare(Message message) =>
        message.Work.DrawsNonce ? StartSealing(message) : StartOrCompose(message);

    /// <summary>Why it cannot do this in a mode that it has.</summary>
    protected virtual string? ExplainLimit(Work work, int bytes, Features hidden) => null;

    protected abstract Contender Start(Message message);

    /// <summary>A library that has no call for this leaves its users to draw the nonce and then encrypt.</summary>
    protected virtual Contender StartSealing(Message message)
    {
        (Action encrypt, Action? release) = StartOrCompose(message);
        void Run()
        {
            RandomNumberGenerator.Fill(message.Nonce.Span);
            encrypt();
        }

        return new(Run, release);
    }

    protected NotSupportedException Unwritten(Work work) => new($"{name} lists {work.ModeName}, but has no code for it.");

    private Contender StartOrCompose(Message message) => ComposesXaes(message.Work) ? ComposeXaes(message) : Start(message);

    private bool ComposesXaes(Work work) =>
        work.Mode == Mode.Xaes && !modes.Contains(Mode.Xaes) && modes.Contains(Mode.Ecb) && modes.Contains(Mode.Gcm);

    // No other library has XAES. Its users would build it as C2SP describes: two ECB blocks, and then GCM under that key.
    private Contender ComposeXaes(Message message)
    {
        Message derivation = message with { Work = new(Mode.Ecb), Source = new(32), Destination = new(32) };
        Contender ecb = Start(derivation);
        Contender gcm = Start(message with
        {
            Work = message.Work with { Mode = Mode.Gcm, HasNewKey = true },
            Key = derivation.Destination,
            Nonce = message.Nonce[12..],
        });
        ecb.Run();
        UInt128 zeros = BinaryPrimitives.ReadUInt128BigEndian(derivation.Destination.Span);
        UInt128 subkey = (zeros << 1) ^ ((zeros >> 127) * 0x87);
        void Run()
        {
            UInt128 block = subkey ^ (BinaryPrimitives.ReadUInt128BigEndian(message.Nonce.Span) >> 32) ^ ((UInt128)'X' << 104);
            BinaryPrimitives.WriteUInt128BigEndian(derivation.Source.Span, block ^ ((UInt128)1 << 112));
            BinaryPrimitives.WriteUInt128BigEndian(derivation.Source.Span[16..], block ^ ((UInt128)2 << 112));
            ecb.Run();
            gcm.Run();
        }

        return new(Run, ecb.Release + gcm.Release);
    }
}
