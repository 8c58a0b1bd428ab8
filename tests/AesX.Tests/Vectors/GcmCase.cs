namespace AesX.Tests.Vectors;

/// <summary>One record of NIST's GCM files. It has no plaintext if it must fail.</summary>
internal sealed record GcmCase(byte[] Key, byte[] Nonce, byte[] AssociatedData, byte[] Ciphertext, byte[] Tag, byte[]? Plaintext)
{
    public static GcmCase[] Published => field ??= [.. Directory.GetFiles(VectorFiles.Published("GCM"), "*.rsp").SelectMany(Read)];

    private static IEnumerable<GcmCase> Read(string path)
    {
        Dictionary<string, byte[]?> fields = [];
        foreach (string line in File.ReadLines(path))
        {
            switch (line.Split('=', StringSplitOptions.TrimEntries))
            {
                case ["FAIL"]:
                    fields.Add("PT", null);
                    break;
                case [("Key" or "IV" or "AAD" or "CT" or "Tag" or "PT") and string name, string value]:
                    fields.Add(name, Convert.FromHexString(value));
                    break;
            }

            if (fields.Count == 6)
            {
                yield return new GcmCase(fields["Key"]!, fields["IV"]!, fields["AAD"]!, fields["CT"]!, fields["Tag"]!, fields["PT"]);
                fields.Clear();
            }
        }
    }
}
