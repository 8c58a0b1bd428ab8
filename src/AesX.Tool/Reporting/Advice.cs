using AesX.Files;

namespace AesX.Tool.Reporting;

/// <summary>The way out on the command line, to append to a library's message. The libraries know no commands.</summary>
internal static class Advice
{
    public static string ForFormat(KnownFormat format) => format switch
    {
        KnownFormat.Aesx or KnownFormat.AesxArmored => " 'aesx decrypt' reads it.",
        KnownFormat.AesxReencodedAsText => " Encrypt the original again with -o.",
        KnownFormat.OpenSsl => " 'aesx raw decrypt' reads it.",
        KnownFormat.OpenSslBase64 => " 'aesx raw decrypt --base64' reads it.",
        KnownFormat.Age => " 'age -d' reads it.",
        KnownFormat.OpenPgp => " 'gpg -d' reads it.",
        _ => "",
    };
}
