using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using AesX.Keys;
using AesX.Pipelines;
using Google.Protobuf;

namespace AesX.Keysets.Storage;

/// <summary>A keyset's file in any of its four forms: binary or JSON, plain or under a master key.</summary>
internal sealed partial class StoredFile : IDisposable
{
    public const int Longest = 1 << 20;

    private static readonly JsonParser Json = new(JsonParser.Settings.Default.WithIgnoreUnknownFields(true));

    // Tink for Java needs every field to be there, even the empty ones of a destroyed key.
    private static readonly JsonFormatter Formatter =
        new(JsonFormatter.Settings.Default.WithIndentation().WithFormatDefaultValues(true));

    private readonly GrowingBuffer _buffer = new();
    private int _length;

    /// <summary>Binary starts with the tag of field 1, 2 or 3, which no text does.</summary>
    public KeysetFormat Format => Content[0] is 0x08 or 0x12 or 0x1A ? KeysetFormat.Binary : KeysetFormat.Json;

    private ReadOnlySpan<byte> Content => _buffer.Memory.Span[.._length];

    public static void RequireKnown(KeysetFormat format)
    {
        if (!Enum.IsDefined(format))
        {
            throw new ArgumentOutOfRangeException(nameof(format), format, "This is not a keyset format.");
        }
    }

    public static SecretBytes Serialize(IMessage message)
    {
        var secret = new SecretBytes(message.CalculateSize());
        message.WriteTo(secret.Span);
        return secret;
    }

    /// <summary>Refuses what could not be read back.</summary>
    public static SecretBytes Encode(IMessage message, KeysetFormat format)
    {
        SecretBytes encoded = format == KeysetFormat.Binary ? Serialize(message) : EncodeJson(message);
        if (encoded.Span.Length > Longest)
        {
            encoded.Dispose();
            throw new InvalidOperationException("The keyset would be over the limit of 1 MiB in this form.");
        }

        return encoded;
    }

    /// <summary>What a master key has opened is always binary.</summary>
    public static PlainKeyset ParseUnwrapped(ReadOnlySpan<byte> unwrapped)
    {
        try
        {
            return unwrapped.Length <= Longest ? PlainKeyset.Parser.ParseFrom(unwrapped) : throw TooLong();
        }
        catch (InvalidProtocolBufferException)
        {
            throw new InvalidDataException("What the master key opened is not a keyset.");
        }
    }

    public async ValueTask LoadAsync(Stream source, Io io)
    {
        // One byte more than the limit tells a file that is too long.
        _length = await _buffer.FillAsync(source, filled: 0, least: Longest + 1, most: Longest + 1, soFar: 0, io)
            .ConfigureAwait(false);
        if (_length is 0 or > Longest)
        {
            throw _length == 0 ? new InvalidDataException("The keyset's file is empty.") : TooLong();
        }
    }

    public PlainKeyset GetPlain() => TryParsePlain() ?? throw (TryParseWrapped() is null
        ? NotAKeyset()
        : new InvalidDataException("The keyset is damaged, or is under a master key and needs that to be read."));

    /// <summary>A plain keyset is refused: whoever can replace the file could otherwise choose the keys.</summary>
    public ReadOnlyMemory<byte> GetWrapped()
    {
        using PlainKeyset? plain = TryParsePlain();
        return plain is not null
            ? throw new InvalidDataException(
                "The keyset is not under a master key, so its file holds the keys in the clear. Read it as an unprotected "
                + "keyset, or encrypt it with 'aesx keyset rewrap FILE --unprotected --new-key-file KEY'.")
            : (TryParseWrapped() ?? throw NotAKeyset()).EncryptedKeyset.Memory;
    }

    public void Dispose() => _buffer.Dispose();

    private static SecretBytes EncodeJson(IMessage message)
    {
        string text = Formatter.Format(message) + Environment.NewLine;
        var encoded = new SecretBytes(Encoding.UTF8.GetByteCount(text));
        Encoding.UTF8.GetBytes(text, encoded.Span);
        return encoded;
    }

    private static InvalidDataException TooLong() => new("It is over the limit of 1 MiB for a keyset.");

    // Java has no unsigned numbers, so its JSON may give an id from 2^31 up as a negative number with the same 32 bits.
    private static string MakeIdsUnsigned(string json) => NegativeId().Replace(json, match =>
        int.TryParse(match.Groups["id"].ValueSpan, CultureInfo.InvariantCulture, out int id)
            ? $"{match.Groups["name"]}{unchecked((uint)id)}"
            : match.Value);

    [GeneratedRegex("""(?<name>"(keyId|primaryKeyId|key_id|primary_key_id)"\s*:\s*)(?<id>-[0-9.eE]+)""")]
    private static partial Regex NegativeId();

    // The parser's own message is left out, since it may quote a key.
    private InvalidDataException NotAKeyset() => new(Format == KeysetFormat.Binary
        ? "It is not a binary keyset, or it is cut or has been saved as text."
        : "It is not a keyset: its JSON has no keys, or a field with a value that Tink's form does not allow.");

    // In binary a wrapped keyset has the shape of a plain one with one key. But its ciphertext names no key type.
    private PlainKeyset? TryParsePlain()
    {
        var keyset = new PlainKeyset();
        if (TryParse(keyset) && keyset.Key.Any(key => key.KeyData?.TypeUrl.Contains('.', StringComparison.Ordinal) == true))
        {
            return keyset;
        }

        keyset.Dispose();
        return null;
    }

    private WrappedKeyset? TryParseWrapped()
    {
        var wrapped = new WrappedKeyset();
        return TryParse(wrapped) && !wrapped.EncryptedKeyset.IsEmpty ? wrapped : null;
    }

    private bool TryParse<T>(T message)
        where T : IMessage<T>, new()
    {
        try
        {
            if (Format == KeysetFormat.Binary)
            {
                message.MergeFrom(Content);
            }
            else
            {
                using var text = new StreamReader(new MemoryStream(Content.ToArray()));
                message.MergeFrom(Json.Parse<T>(MakeIdsUnsigned(text.ReadToEnd())));
            }

            return true;
        }
        catch (InvalidProtocolBufferException)
        {
            return false;
        }
        catch (InvalidJsonException)
        {
            throw new InvalidDataException(
                "It is not a keyset, or its JSON is broken: cut, or with a comment, a stray comma or text around it.");
        }
    }
}
