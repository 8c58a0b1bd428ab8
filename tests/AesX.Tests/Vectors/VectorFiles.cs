namespace AesX.Tests.Vectors;

/// <summary>One record of a NIST response file.</summary>
internal sealed record VectorCase(bool Encrypts, byte[] Key, byte[] Iv, byte[] Plaintext, byte[] Ciphertext);

internal static class VectorFiles
{
    public static string Project(string name) => Path.Combine(AppContext.BaseDirectory, "Vectors", "Data", name);

    /// <summary>NIST's and the RFCs' files are not ours to ship. They are in AESX_TEST_VECTORS, or beside the repository.</summary>
    public static string Published(string folder)
    {
        string? root = Environment.GetEnvironmentVariable("AESX_TEST_VECTORS");
        for (DirectoryInfo? directory = new(AppContext.BaseDirectory); root is null && directory is not null; directory = directory.Parent)
        {
            if (File.Exists(Path.Combine(directory.FullName, "AesX.sln")))
            {
                root = Path.Combine(directory.FullName, "..", "shared", "vectors");
            }
        }

        Prerequisite.Require(root is not null && Directory.Exists(Path.Combine(root, folder)), $"the published {folder} vectors (set AESX_TEST_VECTORS)");
        return Path.Combine(root, folder);
    }

    public static IEnumerable<VectorCase> Read(string path)
    {
        bool encrypts = true;
        Dictionary<string, byte[]> fields = [];
        foreach (string line in File.ReadLines(path).Select(line => line.Trim()))
        {
            if (line.StartsWith('['))
            {
                encrypts = line == "[ENCRYPT]";
            }
            else if (line.Split(" = ") is [("KEY" or "IV" or "PLAINTEXT" or "CIPHERTEXT") and string name, string value])
            {
                fields.Add(name, Convert.FromHexString(value));
            }

            if (fields.TryGetValue("PLAINTEXT", out byte[]? plaintext) && fields.TryGetValue("CIPHERTEXT", out byte[]? ciphertext))
            {
                yield return new VectorCase(encrypts, fields["KEY"], fields.GetValueOrDefault("IV", []), plaintext, ciphertext);
                fields.Clear();
            }
        }
    }

    public static (Transformation Encrypt, Transformation Decrypt) Directions(string mode) => mode.ToUpperInvariant() switch
    {
        "ECB" => (Transformation.EncryptEcb, Transformation.DecryptEcb),
        "CBC" => (Transformation.EncryptCbc, Transformation.DecryptCbc),
        "CTR" => (Transformation.Ctr, Transformation.Ctr),
        _ => throw new ArgumentOutOfRangeException(nameof(mode)),
    };

    public static void AssertBothWays(Variant variant, string mode, VectorCase vector)
    {
        using BlockCipher cipher = variant.Create(vector.Key);
        (Transformation encrypt, Transformation decrypt) = Directions(mode);
        TestData.AssertSame(vector.Ciphertext, cipher.Apply(encrypt, vector.Iv, vector.Plaintext), $"The {mode} ciphertext");
        TestData.AssertSame(vector.Plaintext, cipher.Apply(decrypt, vector.Iv, vector.Ciphertext), $"The {mode} plaintext");
    }
}
