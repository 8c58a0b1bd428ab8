using AesX.Tool.Systems;

namespace AesX.Tool.Startup;

/// <summary>
/// The cipher's loops are compiled for the processor at hand, which is a third of a short run. This has another
/// core do it while the command line is parsed and the files are opened.
/// </summary>
internal static class WarmUp
{
    public static void StartIfUseful(string[] args)
    {
        if (args is ["encrypt" or "decrypt" or "extract" or "verify" or "rekey", ..] && Environment.ProcessorCount > 1)
        {
            int busy = Thread.GetCurrentProcessorId();
            new Thread(() =>
            {
                // A scheduler that packs light work onto few processors would run the two threads in turn.
                HostSystem.Current.LeaveProcessor(busy);
                TransformNothingSecret(decrypts: args[0] != "encrypt");
            })
            { IsBackground = true }.UnsafeStart();
        }
    }

    // The message is long enough for the main loop, and so it also maps the VAES kernels.
    private static void TransformNothingSecret(bool decrypts)
    {
        using var cipher = new GcmCipher(new byte[32]);
        byte[] nonce = new byte[cipher.NonceSizeInBytes], data = new byte[4096], tag = new byte[cipher.TagSizeInBytes];
        cipher.Encrypt(nonce, data, data, tag);
        if (decrypts)
        {
            cipher.Decrypt(nonce, data, tag, data);
        }
    }
}
