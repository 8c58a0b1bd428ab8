using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Puts base64 on the ciphertext's side of a transfer.</summary>
internal static class Base64Layer
{
    /// <param name="encrypts">Whether the ciphertext is the destination.</param>
    /// <param name="wraps">Whether to write lines of 64 columns.</param>
    /// <param name="warn">Called if the + signs of the text have become spaces.</param>
    /// <param name="transfer">The caller's streams.</param>
    /// <param name="run">Does the work, on streams that are both binary.</param>
    public static async ValueTask RunAsync(
        bool encrypts, bool wraps, Action<string> warn, Transfer transfer, Func<Transfer, ValueTask> run)
    {
        if (encrypts)
        {
            using var writer = new Base64Writer(transfer.Destination, wraps);
            await run(transfer with { Destination = writer }).ConfigureAwait(false);
            await writer.FinishAsync(transfer.Io).ConfigureAwait(false);
        }
        else
        {
            using var reader = new ForeignBase64Reader(transfer.Source, warn, transfer.Io.Cancellation);
            await run(transfer with { Source = reader }).ConfigureAwait(false);
        }
    }
}
