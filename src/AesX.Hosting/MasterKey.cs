using System.Security.Cryptography;
using System.Text;
using AesX.Files;
using Microsoft.AspNetCore.DataProtection;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.Hosting;

/// <summary>
/// Encrypts and decrypts a keyset under a key file, Data Protection or the application's KMS functions. The exceptions
/// that it throws hold no secret, so they can be logged.
/// </summary>
internal sealed record MasterKey(
    Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> Wrap,
    Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> Unwrap)
{
    // Stored keysets depend on this text, so it must never change.
    private const string DataProtectionPurpose = "AesX.Hosting.Keyset.v1";

    public static bool IsNamedOnceIn(KeysetOptions options)
    {
        bool[] sources = [!string.IsNullOrEmpty(options.KeyFile), options.DataProtection, options.Unwrap is not null];
        return sources.Count(isNamed => isNamed) == 1 && (options.Wrap is null || options.Unwrap is not null);
    }

    public static MasterKey From(KeysetOptions options, string contentRoot, IServiceProvider services)
    {
        string context = options.Context ?? "";
        byte[] associatedData = Encoding.UTF8.GetBytes(context);
        if (options.DataProtection)
        {
            return InDataProtection(services, context);
        }

        return options.Unwrap is null
            ? InFile(options.KeyFile!, contentRoot, associatedData)
            : new(CallKms(nameof(Wrap), options.Wrap, associatedData),
                CallKms(nameof(Unwrap), options.Unwrap, associatedData));
    }

    // Each call reads the key file again, so the master key can change while the service runs and does not stay in memory.
    private static MasterKey InFile(string path, string contentRoot, byte[] associatedData) => new(
        Wrap: (keyset, _) =>
        {
            using GcmCipher cipher = ReadKeyFile(path, contentRoot);
            return Task.FromResult(cipher.Seal(keyset.Span, associatedData));
        },
        Unwrap: (wrapped, _) =>
        {
            using GcmCipher cipher = ReadKeyFile(path, contentRoot);
            byte[] keyset = GC.AllocateArray<byte>(cipher.GetOpenedLength(wrapped.Length), pinned: true);
            return cipher.TryOpenInto(wrapped.Span, keyset, out int _, associatedData)
                ? Task.FromResult(keyset)
                : throw new CryptographicException("The master key or the Context is wrong, or the keyset is damaged.");
        });

    private static GcmCipher ReadKeyFile(string path, string contentRoot)
    {
        byte[] key = [];
        try
        {
            using FileStream file = SharedFile.OpenRead(Path.GetFullPath(path, contentRoot));
            return new GcmCipher(key = KeyFile.Read(file, 16, 32));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // The original error is left out because it quotes the path, and someone may have put the key in that setting.
            throw new IOException($"The file that KeyFile names cannot be read ({error.GetType().Name}). "
                + $"KeyFile takes a path, and a relative path starts at {contentRoot}.");
        }
        catch (FormatException error)
        {
            throw new InvalidDataException($"The file that KeyFile names holds no master key. {error.Message}");
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    private static MasterKey InDataProtection(IServiceProvider services, string context)
    {
        IDataProtectionProvider provider = services.GetService<IDataProtectionProvider>()
            ?? throw new InvalidOperationException("A keyset's DataProtection setting needs a call to AddDataProtection.");
        IDataProtector protector = provider.CreateProtector(DataProtectionPurpose, context);
        return new(
            Wrap: (keyset, _) =>
            {
                byte[] copy = GC.AllocateArray<byte>(keyset.Length, pinned: true);
                try
                {
                    keyset.CopyTo(copy);
                    return Task.FromResult(protector.Protect(copy));
                }
                finally
                {
                    CryptographicOperations.ZeroMemory(copy);
                }
            },
            Unwrap: (wrapped, _) =>
            {
                try
                {
                    return Task.FromResult(protector.Unprotect(wrapped.ToArray()));
                }
                catch (CryptographicException error)
                {
                    throw new CryptographicException(
                        "Data Protection cannot decrypt the keyset. The key ring, the application name and the Context "
                        + $"must be the same as when the keyset was written. {error.Message}", error);
                }
            });
    }

    private static Func<ReadOnlyMemory<byte>, CancellationToken, Task<byte[]>> CallKms(
        string name, MasterKeyFunction? function, byte[] associatedData) => async (data, cancellationToken) =>
    {
        _ = function ?? throw new InvalidOperationException("Writing the keyset needs a Wrap function in its options.");
        try
        {
            return await function(data, associatedData, cancellationToken).ConfigureAwait(false);
        }
        catch (Exception error) when (!cancellationToken.IsCancellationRequested)
        {
            // A KMS client's message may quote a request and its credentials. The error is not kept as an inner exception
            // either, because a host that fails to start logs those too.
            throw new CryptographicException($"The {name} function threw {error.GetType().FullName}. "
                + "Its message is left out because it may hold a secret. To see it, catch and log it in that function.");
        }
    };
}
