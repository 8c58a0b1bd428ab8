using AesX.Benchmarks.Cases;

namespace AesX.Benchmarks.Report.Sections;

/// <summary>Tables 1 and 2 of Adedeji and Famoriji.</summary>
internal static class KeySizePaper
{
    /// <summary>For each of the study's sizes.</summary>
    public static double[] GetMilliseconds(Work direction, int keyBits) => (direction.Decrypts, keyBits) switch
    {
        (false, 128) => [29, 80, 90, 140, 190, 300],
        (false, 192) => [47, 88, 102, 177, 251, 304],
        (false, _) => [58, 96, 118, 188, 274, 318],
        (true, 128) => [30, 82, 93, 145, 200, 302],
        (true, 192) => [48, 90, 105, 180, 260, 304],
        (true, _) => [62, 100, 120, 189, 280, 322],
    };
}
