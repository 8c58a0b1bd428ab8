using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Tests.Contract;
using AesX.Tests.Reference;

namespace AesX.Tests;

/// <summary>
/// The JIT may copy a value to the stack, where it would outlive its key. Any round key gives the key away,
/// and any power of the hash key lets others forge.
/// </summary>
public unsafe class StackResidueTests
{
    /// <summary>The deepest call is XAES on the widest bitsliced back end, at about 18 KiB.</summary>
    private const int SearchedDepth = 32 * 1024;

    private static readonly byte[] Key = TestData.Random(32, seed: 1);

    /// <summary>For each short kernel, with or without a tail, for the middle sizes, and for the bulk loops.</summary>
    private static readonly int[] Lengths = [0, 16, 32, 40, 64, 80, 96, 112, 120, 200, 680, 4096, 5040];

    /// <summary>Which of two keys each of four calls has. Neither the JIT's tiers nor the heap change in this order.</summary>
    private static readonly int[] KeyOrder = [0, 1, 1, 0];

    public static TheoryData<string> Cases => [.. CipherList.All.Select(subject => subject.Name)];

    [Theory]
    [MemberData(nameof(Cases))]
    public void NoModeLeavesARoundKey(string name)
    {
        CipherCase subject = CipherList.All.Single(other => other.Name == name);
        foreach (int keySize in subject.KeySizes)
        {
            byte[] key = TestData.Random(keySize, seed: 2), secrets = GetRoundKeys(subject, key);

            AssertLeavesNone(secrets, () => subject.Create(key).Dispose());
            AssertUseLeavesNone(secrets, subject, key);
        }
    }

    // Throwing saves the registers on the stack.
    [Theory]
    [MemberData(nameof(EveryCipherTests.WithACheck), MemberType = typeof(EveryCipherTests))]
    public void NoRefusalLeavesARoundKey(string name)
    {
        CipherCase subject = CipherList.All.Single(other => other.Name == name);
        byte[] key = TestData.Random(subject.KeySizes[0], seed: 2), secrets = GetRoundKeys(subject, key);
        using KeyedCipher cipher = subject.Create(key);
        foreach (int length in subject.Nearest(16, 200))
        {
            byte[] forgery = subject.Forge(cipher, TestData.Random(length, seed: 3)).First(),
                output = new byte[forgery.Length];
            AssertLeavesNone(secrets, () => Assert.ThrowsAny<CryptographicException>(() => cipher.Decrypt(forgery, output)));
        }
    }

    // This also finds what no list of secrets has, such as a state between rounds, a tweak or a subkey.
    [Theory]
    [MemberData(nameof(Cases))]
    public void NoModeLeavesAnythingThatDependsOnTheKey(string name)
    {
        CipherCase subject = CipherList.All.Single(other => other.Name == name);
        KeyedCipher[] ciphers = [.. KeyOrder.Select(seed => subject.Create(TestData.Random(subject.KeySizes[^1], seed)))];
        foreach (int length in subject.Nearest(Lengths))
        {
            byte[] plaintext = TestData.Random(length, seed: 3);
            byte[][] messages = [.. ciphers.Select(_ => new byte[length + CipherCase.MostOverhead])];
            int written = 0;
            AssertSameUnderEitherKey(
                $"Encrypting {length} bytes", messages, index => written = ciphers[index].Encrypt(plaintext, messages[index]));
            AssertSameUnderEitherKey(
                $"Decrypting {length} bytes", messages,
                index => ciphers[index].Decrypt(messages[index].AsSpan(0, written), plaintext));
        }

        Array.ForEach(ciphers, cipher => cipher.Dispose());
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AForgeryLeavesNeitherItsRightTagNorItsMask(string backend)
    {
        GcmEngine engine = GcmBackends.Named(backend);
        using var cipher = new GcmCipher(engine, Key, 16);
        byte[] nonce = new byte[12], wrongTag = new byte[16];
        byte[] mask = new ReferenceCipher(16, Key).Encrypt([.. nonce, 0, 0, 0, 1]);

        Assert.All(Lengths, length =>
        {
            byte[] ciphertext = new byte[length], plaintext = new byte[length], tag = new byte[16];
            cipher.Encrypt(nonce, plaintext, ciphertext, tag);
            AssertLeavesNone([.. tag, .. mask], () => cipher.TryDecrypt(nonce, ciphertext, wrongTag, plaintext));
        });
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void NoMessageLeavesItsDerivedKeysOrTheirPowers(string backend)
    {
        GcmEngine engine = GcmBackends.Named(backend);
        CipherCase Case(string mode) => CipherList.All.Single(subject => (subject.Mode, subject.Backend) == (mode, backend));
        byte[] nonce = CipherList.Public[..24], sivKeys = ReferenceAeads.DeriveSivKeys(Key, nonce[..12]);

        AssertUseLeavesNone(ExpandGcm(engine, Key), Case("GCM"), Key);
        AssertUseLeavesNone(ExpandGcm(engine, ReferenceAeads.DeriveXaesKey(Key, nonce)), Case("XAES"), Key);
        AssertUseLeavesNone([.. sivKeys, .. Expand(new BlockKey(engine.Cipher), sivKeys[16..])], Case("GCM-SIV"), Key);
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AKeysFirstMessageLeavesNoPowerOfTheHashKey(string backend)
    {
        GcmEngine engine = GcmBackends.Named(backend);

        Assert.All(Lengths, length => AssertLeavesNone(ExpandGcm(engine, Key), () =>
        {
            using var cipher = new GcmCipher(engine, Key, 16);
            cipher.Encrypt(new byte[12], new byte[length], new byte[length], new byte[16]);
        }));
    }

    // An empty message's tag is its encrypted counter.
    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AHashedNonceLeavesNoCounter(string backend)
    {
        using var cipher = new GcmCipher(GcmBackends.Named(backend), Key, 16);
        byte[] nonce = new byte[16], tag = new byte[16], data = new byte[5000];
        cipher.Encrypt(nonce, [], [], tag);
        byte[] counter = new ReferenceCipher(16, Key).Decrypt(tag);

        byte[] stack = StackAfter(() => cipher.Encrypt(nonce, data, data, tag));

        Assert.Equal(-1, stack.AsSpan().IndexOf(counter.AsSpan(0, 12)));
    }

    [Fact]
    public void ANewRandomKeyIsNotLeft()
    {
        byte[] key = new byte[32], stack = new byte[SearchedDepth];

        // The first call compiles, and a signal would add the registers to the stack. So one clean run is enough.
        Assert.Contains(Enumerable.Range(0, 4), _ =>
        {
            TakeStack(stack);
            SystemRandom.Fill(key);
            TakeStack(stack);
            return key.Chunk(16).All(half => stack.AsSpan().IndexOf(half) < 0);
        });
    }

    [Fact]
    public void TheSearchFindsWhatIsLeft() => Assert.ThrowsAny<Xunit.Sdk.XunitException>(() => AssertLeavesNone(Key, () =>
    {
        Span<byte> left = stackalloc byte[1024];
        Key.AsSpan(8, 8).CopyTo(left[500..]);
    }));

    [Fact]
    public void TheComparisonFindsWhatIsLeft()
    {
        byte[][] secrets = [TestData.Random(16, seed: 0), TestData.Random(16, seed: 1)];

        Assert.ThrowsAny<Xunit.Sdk.XunitException>(() => AssertSameUnderEitherKey("The control", [[]], index =>
        {
            Span<byte> left = stackalloc byte[1024];
            secrets[KeyOrder[index]].CopyTo(left[496..]);
        }));
    }

    private static byte[] GetRoundKeys(CipherCase subject, byte[] key)
    {
        ModeEngine engine = Engines.All(subject.BlockSize).Single(other => other.Name == subject.Backend.Split('+')[0]);
        byte[][] parts = subject.Mode.Split(' ')[0] is "XTS" or "SIV" ? [.. key.Chunk(key.Length / 2)] : [key];
        return [.. parts.SelectMany(part => Expand(new BlockKey(engine), part))];
    }

    /// <summary>All of a key's memory: its round keys in every form that the back end keeps.</summary>
    private static byte[] Expand<TState>(TState state, byte[] key)
        where TState : struct, IKeyState =>
        SecretPart(key, state.GetSize(key.Length), (key, memory) => state.Expand(key, (byte*)memory));

    /// <summary>The round keys and the whole table, which a new key does not have yet.</summary>
    private static byte[] ExpandGcm(GcmEngine engine, byte[] key) => SecretPart(
        key, engine.TableSize + engine.Cipher.GetScheduleSize(key.Length, KeyUse.Encryption),
        (key, table) => engine.Prepare(
            engine.Cipher.Expand(key, KeyUse.Encryption, (byte*)table + engine.TableSize), (byte*)table, int.MaxValue));

    /// <summary>Leaves out the words that another key has too. A back end may keep constants among its keys.</summary>
    private static byte[] SecretPart(byte[] key, int size, Action<byte[], nint> expand)
    {
        ulong[] Words(byte[] key)
        {
            fixed (byte* memory = new byte[Bytes.CacheLine + size])
            {
                expand(key, (nint)Bytes.AlignUp(memory));
                return new Span<ulong>(Bytes.AlignUp(memory), size / sizeof(ulong)).ToArray();
            }
        }

        ulong[] secret = [.. Words(key).Except(Words(TestData.Random(key.Length, seed: 99)))];
        return MemoryMarshal.AsBytes(secret.AsSpan()).ToArray();
    }

    /// <summary>
    /// The four calls follow <see cref="KeyOrder"/>. A secret is eight bytes that change in that order too. Unlike an
    /// address's, nearly all of them change, and are not zero.
    /// </summary>
    private static void AssertSameUnderEitherKey(string what, byte[][] messages, Action<int> call)
    {
        byte[][] stacks = [.. Enumerable.Range(0, 4).Select(index => StackAfter(() => call(index)))];
        List<int> depths = [];
        for (int at = 0; (at += stacks[0].AsSpan(at).CommonPrefixLength(stacks[1].AsSpan(at))) < stacks[0].Length - 8; at++)
        {
            byte[][] words = [.. stacks.Select(stack => stack[(at & -4)..][..8])];
            bool followsKey = words[0].SequenceEqual(words[3]) && words[1].SequenceEqual(words[2]) &&
                words[0].Zip(words[1]).Count(pair => pair.First == pair.Second || pair.First * pair.Second == 0) <= 1;

            // GHASH reads the ciphertext backwards, SIV's counter is its tag without two top bits, and decryption starts
            // from the received tag inverted.
            bool IsPublic(byte[] part) =>
                ((byte[][])[part, [.. Enumerable.Reverse(part)], [(byte)(part[0] | 0x80), .. part[1..]],
                    [.. part.Select(each => (byte)~each)]])
                .Any(form => messages[0].IndexOf(form) >= 0);
            if (followsKey && !words[0].Chunk(4).Any(IsPublic))
            {
                depths.Add(stacks[0].Length - at);
                at = (at & -4) + 7;
            }
        }

        // A lone word is a register that later code has pushed, and AesX cannot clear registers.
        Assert.True(depths.Count < 2, $"{what} leaves secrets {string.Join(", ", depths)} bytes down the stack.");
    }

    private static void AssertUseLeavesNone(byte[] secrets, CipherCase subject, byte[] key)
    {
        using KeyedCipher cipher = subject.Create(key);
        foreach (int length in subject.Nearest(Lengths))
        {
            byte[] plaintext = TestData.Random(length, seed: 3), message = new byte[length + CipherCase.MostOverhead];
            int written = 0;
            AssertLeavesNone(secrets, () => written = cipher.Encrypt(plaintext, message));
            AssertLeavesNone(secrets, () => cipher.Decrypt(message.AsSpan(0, written), plaintext));
        }
    }

    // It looks for eight bytes at a time, as a general register holds them. Bitsliced keys also have words of little
    // more than zeros and ones, which any stack has.
    private static void AssertLeavesNone(byte[] secrets, Action action)
    {
        HashSet<ulong> words = [.. MemoryMarshal.Cast<byte, ulong>(secrets)];
        words.RemoveWhere(word => BitConverter.GetBytes(word).Distinct().Count() < 5);
        Assert.NotEmpty(words);
        byte[] stack = StackAfter(action);
        for (int at = 0, skipped; (skipped = stack.AsSpan(at..^8).IndexOfAnyExcept((byte)0)) >= 0; at++)
        {
            at += skipped;
            if (words.Contains(BitConverter.ToUInt64(stack, at & -4)))
            {
                Assert.Fail($"Key material lies {stack.Length - at} bytes down the stack.");
            }
        }
    }

    // The first call compiles. A signal would add the registers to the stack, so only what every run leaves counts.
    private static byte[] StackAfter(Action action)
    {
        byte[] common = new byte[SearchedDepth], latest = new byte[common.Length];
        action();
        for (int run = 0; run < 3; run++)
        {
            TakeStack(latest);
            action();
            TakeStack(run == 0 ? common : latest);
            for (int at = 0; run > 0 && (at += common.AsSpan(at).CommonPrefixLength(latest.AsSpan(at))) < common.Length; at++)
            {
                common[at] = 0;
            }
        }

        return common;
    }

    [SkipLocalsInit]
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void TakeStack(byte[] copy)
    {
        Span<byte> below = stackalloc byte[SearchedDepth];
        below.CopyTo(copy);
        below.Clear();
    }
}
