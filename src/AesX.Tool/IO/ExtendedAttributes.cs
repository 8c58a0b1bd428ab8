using System.Buffers;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>A Linux file's access control list, security label and users' attributes.</summary>
internal sealed class ExtendedAttributes
{
    /// <summary>Linux's limit both for the list of names and for one value.</summary>
    private const int Longest = 64 * 1024;

    // Each name ends in a zero, as the system wants it.
    private readonly List<(byte[] Name, byte[] Value)> _attributes = [];

    public ExtendedAttributes(SafeFileHandle file)
    {
        using IMemoryOwner<byte> room = MemoryPool<byte>.Shared.Rent(2 * Longest);
        Span<byte> names = room.Memory.Span[..Longest], value = room.Memory.Span.Slice(Longest, Longest);
        nint listed = Libc.ListAttributes(Libc.Number(file), names, Longest);
        if (listed < 0 && !Libc.IsUnsupported(Libc.LastError))
        {
            throw Libc.Failure();
        }

        for (names = names[..Math.Max(0, (int)listed)]; names.IndexOf((byte)0) is >= 0 and int end; names = names[(end + 1)..])
        {
            // The others in "security" and "trusted" describe the old content or the old file, such as its signature.
            ReadOnlySpan<byte> name = names[..(end + 1)];
            if (name.StartsWith("user."u8) || name.StartsWith("system."u8) || name.SequenceEqual("security.selinux\0"u8))
            {
                nint length = Libc.GetAttribute(Libc.Number(file), name, value, Longest);
                _attributes.Add((name.ToArray(), length >= 0 ? value[..(int)length].ToArray() : throw Libc.Failure()));
            }
        }
    }

    public void ApplyTo(SafeFileHandle file)
    {
        // A new file inherits its directory's default list, which the old one may not have had.
        _ = Libc.RemoveAttribute(Libc.Number(file), "system.posix_acl_access\0"u8);

        // Users' attributes come first, since an access control list can take away the right to write them.
        foreach ((byte[] name, byte[] value) in _attributes.OrderBy(attribute => !attribute.Name.StartsWith("user."u8)))
        {
            if (Libc.SetAttribute(Libc.Number(file), name, value, value.Length, flags: 0) != 0 && !Libc.IsUnsupported(Libc.LastError))
            {
                throw new IOException($"Its extended attributes cannot be kept: {Libc.Describe(Libc.LastError)}");
            }
        }
    }
}
