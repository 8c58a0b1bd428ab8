namespace AesX.Benchmarks.Harness;

/// <summary>
/// A message with its right output, on which AesX and independent code agree. Nobody is timed who gives another.
/// </summary>
internal sealed class Trial
{
    /// <summary>Up to here a check repeats the call, to see that each starts the message anew.</summary>
    private const int LongestRepeated = 1 << 16;

    // Rivals get the very same buffers.
    private static readonly WeakReference<Trial?> Latest = new(null);

    private readonly Pinned _expected, _expectedTag;

    private Trial(Work work, int bytes)
    {
        Message sealing = Message.Create(work with { Decrypts = false, Threads = 1 }, bytes);
        Oracle.Encrypt(sealing);
        (Pinned source, _expected) =
            work.Decrypts ? (sealing.Destination, sealing.Source) : (sealing.Source, sealing.Destination);
        _expectedTag = Pinned.CopyOf(sealing.Tag.Span);
        Message = sealing with { Work = work, Source = source, Destination = new(_expected.Length) };
        Message = work.DrawsNonce ? Message.AsToken() : Message;
        Admit(Libraries.Ours.Name, Libraries.Ours.Prepare).Dispose();
    }

    public Message Message { get; }

    public static Trial Of(Work work, int bytes)
    {
        Latest.TryGetTarget(out Trial? latest);
        Trial trial = latest?.Message.Work == work && latest.Message.Length == bytes ? latest : new(work, bytes);
        Latest.SetTarget(trial);
        return trial;
    }

    public Workload Admit(Peer peer) => peer == Libraries.Ours && Message.Work.IsStream
        ? AdmitStream(peer.Describe(Message.Work), AesXPeer.TransformStream)
        : Admit(peer.Describe(Message.Work), peer.Prepare);

    /// <summary>The timed calls write to <see cref="Stream.Null"/>, so the check gives the same call another stream.</summary>
    /// <exception cref="InvalidOperationException">Its output is wrong.</exception>
    public Workload AdmitStream(string backend, Action<Message, Stream, Stream> transform)
    {
        bool decrypts = Message.Work.Decrypts;
        Pinned plaintext = decrypts ? _expected : Message.Source;
        byte[] Encrypt(ReadOnlySpan<byte> salt) => Oracle.EncryptStream(Message.Key.Span, salt, plaintext.Span);
        MemoryStream source = decrypts
            ? new(Encrypt(new byte[Oracle.SaltSize]))
            : new(plaintext.Array, plaintext.Offset, plaintext.Length);
        void Run(Stream destination)
        {
            source.Position = 0;
            transform(Message, source, destination);
        }

        using var kept = new MemoryStream();
        Run(Stream.Null);
        Run(kept);
        ReadOnlySpan<byte> output = kept.ToArray();
        return output.SequenceEqual(decrypts ? plaintext.Span : Encrypt(output[..Math.Min(output.Length, Oracle.SaltSize)]))
            ? new Workload(() => Run(Stream.Null), backend)
            : throw WrongOutput(backend);
    }

    /// <exception cref="InvalidOperationException">Its output is wrong.</exception>
    public Workload Admit(string backend, Func<Message, Contender> prepare)
    {
        Contender contender = Check(prepare(Message), Message, backend);
        if (!Message.Work.IsShared)
        {
            return new Workload(contender.Run, backend, contender.Release + (() => GC.KeepAlive(this)));
        }

        Message other = Message with { Destination = new(_expected.Length), Tag = new(_expectedTag.Length) };
        Contender companion = Check(
            contender.Share is { } share && !other.Work.HasOneEach ? new(share(other)) : prepare(other), other, backend);
        return new Workload(contender.Run, backend, contender.Release + companion.Release) { Companion = companion.Run };
    }

    // Three calls and not two, for a library that must alternate its nonces.
    private Contender Check(Contender contender, Message message, string name)
    {
        byte[] earlierNonce = [];
        for (int call = message.Source.Length > LongestRepeated ? 1 : 3; call > 0; call--)
        {
            earlierNonce = message.Nonce.Span.ToArray();
            message.Destination.Span.Clear();
            (message.Work.Decrypts ? _expectedTag.Span : new byte[_expectedTag.Length]).CopyTo(message.Tag.Span);
            contender.Run();
        }

        if (message.Work.DrawsNonce)
        {
            // The right output depends on the nonce that the last call drew.
            Oracle.Encrypt(message with { Destination = _expected, Tag = _expectedTag });
        }

        bool drewNonce = !message.Nonce.Span.SequenceEqual(earlierNonce);
        return drewNonce == message.Work.DrawsNonce &&
            message.Destination.Span.SequenceEqual(_expected.Span) && message.Tag.Span.SequenceEqual(_expectedTag.Span)
            ? contender
            : throw WrongOutput(name);
    }

    private InvalidOperationException WrongOutput(string name) =>
        new($"{name} gives a wrong output in {Message.Work.Name} on {Message.Source.Length} bytes.");
}
