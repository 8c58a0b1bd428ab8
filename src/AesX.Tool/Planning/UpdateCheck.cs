using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Secrets;

namespace AesX.Tool.Planning;

/// <summary>What --update finds where an output belongs.</summary>
internal enum OutputState
{
    /// <summary>Nothing, a damaged file, or a file whose secret cannot be told. It is written again.</summary>
    Unknown,

    /// <summary>It is under this secret, but is not known to hold the input as that is now.</summary>
    Outdated,

    UpToDate,

    UnderAnotherSecret,
}

/// <summary>How encrypt was asked to write its files.</summary>
/// <param name="Cipher">The cipher.</param>
/// <param name="IsArmored">Whether they are text.</param>
/// <param name="Cost">The cost of stretching the passphrase, if the command line gives one.</param>
internal sealed record FileForm(AesxCipher Cipher, bool IsArmored, Argon2Cost? Cost);

/// <summary>Decides what --update may skip. Any doubt means that the output is written again. It is thread-safe.</summary>
/// <param name="secret">The run's secret.</param>
/// <param name="form">Null if the run decrypts.</param>
/// <param name="preserves">Whether outputs must have their inputs' permissions.</param>
internal sealed class UpdateCheck(FileSecret secret, FileForm? form, bool preserves)
{
    /// <param name="output">An output at whose place there is a regular file.</param>
    /// <param name="record">The record of its folder, if the secret is public keys.</param>
    public OutputState Judge(PlannedOutput output, RecipientRecord? record)
    {
        FileStatus existing = output.Existing!;
        bool looksCurrent = output.Input.Status is { Kind: FileKind.Regular } input && HasStampOf(input, existing);
        if (form is null)
        {
            return looksCurrent && EncryptedStart.TryRead(output.Input.Path, output.Input.Status!)?.PlaintextLength is { } length &&
                length == existing.Length ? OutputState.UpToDate : OutputState.Unknown;
        }

        EncryptedStart? file = EncryptedStart.TryRead(output.Path, existing);
        return IsUnderSecret(file, record) switch
        {
            null => OutputState.Unknown,
            false => OutputState.UnderAnotherSecret,
            true when looksCurrent && HasForm(file!, form) && file!.PlaintextLength == output.Input.Status!.Length =>
                OutputState.UpToDate,
            true => OutputState.Outdated,
        };
    }

    /// <summary>Null if that cannot be told.</summary>
    public bool? IsUnderSecret(EncryptedStart? file, RecipientRecord? record) =>
        file is null ? null :
        !secret.Fits(file.Header) ? false :
        record is null ? secret.Get().Matches(file.Header) :
        record.Find(file.Bytes) is { } fingerprint ? fingerprint == secret.Fingerprint :
        null;

    private static bool HasForm(EncryptedStart file, FileForm form) =>
        file.Header.Cipher == form.Cipher && file.IsArmored == form.IsArmored &&
        (form.Cost is null || form.Cost == file.Header.Cost);

    private bool HasStampOf(FileStatus input, FileStatus output)
    {
        bool hasSameTime = output.Modified == input.Modified ||
            (output.Device != input.Device && output.Modified.IsCutFrom(input.Modified));

        // A stamp is older than the file that carries it. Any other time only tells when the output was written.
        bool isStamp = output.Created is not { } created || output.Modified.IsBefore(created);

        // FAT and some network disks keep no permissions, and give the modification time as the last status change.
        bool keepsStatus = output.Changed != output.Modified;
        return hasSameTime && isStamp && (!keepsStatus || HasStatusOf(input, output));
    }

    private bool HasStatusOf(FileStatus input, FileStatus output)
    {
        // An edit that puts the old time back, as unpacking a new version may, still counts as a status change.
        // The output's own status changes with every snapshot that links to it, so its creation is the better moment.
        bool wasTouchedSince = (output.Created ?? output.Changed).IsBefore(input.Changed);
        UnixFileMode preserved = output.Owner.Group == input.Owner.Group ? input.Permissions : input.PermissionsUnderAnotherGroup;
        return !wasTouchedSince && (!preserves || output.Permissions == preserved);
    }
}
