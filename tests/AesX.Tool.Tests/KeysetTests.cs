using AesX.Keysets;

namespace AesX.Tool.Tests;

public class KeysetTests : ToolTest
{
    public KeysetTests() => WriteKey();

    [Theory]
    [InlineData("", KeysetKind.Randomized, KeysetFormat.Json, "XAesGcmKey")]
    [InlineData("--deterministic --binary", KeysetKind.Deterministic, KeysetFormat.Binary, "AesSivKey")]
    public void ARotationKeepsEveryKeyAndTheFilesForm(string options, KeysetKind kind, KeysetFormat format, string type)
    {
        Aesx($"keyset create set {WithKey} {options}").AssertDone();
        using Keyset created = Load(Key);
        byte[] message = kind == KeysetKind.Randomized ? created.Seal([7]) : created.SealDeterministically([7]);
        File.SetLastWriteTimeUtc(PathOf("set"), DateTime.UnixEpoch);

        string id = Aesx($"keyset add set {WithKey}").AssertDone().Text.TrimEnd('\n');
        Aesx($"keyset promote set {id} {WithKey}").AssertDone();
        Aesx($"keyset disable set {created.PrimaryKeyId} {WithKey}").AssertDone();
        string listed = Aesx($"keyset list set {WithKey}").AssertDone().Text;
        Aesx($"keyset enable set {created.PrimaryKeyId} {WithKey}").AssertDone();
        WriteText("next", Iv + Iv);
        Aesx($"keyset rewrap set {WithKey} --new-key-file next").AssertDone();
        using Keyset rotated = Load(Iv + Iv);

        Assert.Equal($"{created.PrimaryKeyId,-10}  disabled   {type}\n{id,-10}  primary    {type}\n", listed);
        Assert.Equal((kind, format, id), (rotated.Kind, rotated.Format, $"{rotated.PrimaryKeyId}"));
        Assert.Equal([7], rotated.Open(message));
        Assert.NotEqual(DateTime.UnixEpoch, File.GetLastWriteTimeUtc(PathOf("set")));
        Assert.Equal(["key", "next", "set"], Entries);
    }

    [Fact]
    public void TinksPlainKeysetCanBeListedAndPutUnderAMasterKey()
    {
        Write("set", File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "Samples", "tink", "aead.json")));

        Aesx($"keyset list set {WithKey}").AssertFails(4, "not under a master key");
        string listed = Aesx("keyset list set --unprotected").AssertDone().Text;
        Aesx("keyset rewrap set --unprotected --new-key-file key").AssertDone();
        using Keyset wrapped = Load(Key);

        Assert.Matches(@"\A3634975817  disabled   AesGcmKey\n(\d+  (enabled|primary)    \w+Key(  no prefix)?\n){7}\z", listed);
        Assert.Equal(8, wrapped.Keys.Count);
    }

    [Fact]
    public void ARefusedStepLeavesTheFileAsItWas()
    {
        Aesx($"keyset create set {WithKey}").AssertDone();
        WriteText("other", Iv + Iv);
        byte[] before = Read("set");
        using Keyset keyset = Load(Key);

        Aesx($"keyset create set {WithKey}").AssertFails(1, "It exists, and its keys may still be needed");
        Aesx($"keyset disable set {keyset.PrimaryKeyId} {WithKey}").AssertFails(2, "is the primary key");
        Aesx($"keyset promote set 7 {WithKey}").AssertFails(2, "has no key 7");
        Aesx($"keyset enable set 4294967296 {WithKey}").AssertFails(2, "whole number");
        Aesx("keyset add set").AssertFails(2, "Give either --key-file");
        Aesx($"keyset rewrap set {WithKey}").AssertFails(2, "needs --new-key-file, --new-context or --no-context");
        Aesx($"keyset add - {WithKey}").AssertFails(2, "standard input");
        Aesx($"keyset add key {WithKey}").AssertFails(4, "not a keyset");
        Aesx($"keyset add missing {WithKey}").AssertFails(1, "No such file");
        Assert.Empty(Aesx("keyset add set --key-file other").AssertFails(3, "master key is wrong").Output);
        Assert.Equal(before, Read("set"));
        Assert.Equal(["key", "other", "set"], Entries);
    }

    [Theory]
    [InlineData("aes-gcm", "AesGcmKey")]
    [InlineData("AES-GCM-SIV", "AesGcmSivKey")]
    public void AddKeepsThePrimaryKeysTypeUnlessToldOtherwise(string type, string name)
    {
        Aesx($"keyset create set {WithKey} --type {type}").AssertDone();
        Aesx($"keyset add set {WithKey} --type xaes-gcm").AssertDone();
        Aesx($"keyset add set {WithKey}").AssertDone();
        Aesx($"keyset add set {WithKey} --type aes-siv").AssertFails(2, "is randomised");
        Aesx($"keyset add set {WithKey} --type aes-cbc").AssertFails(2, "--type takes");
        Aesx($"keyset create other {WithKey} --type {type} --deterministic").AssertFails(2, "only with --type aes-siv");
        using Keyset keyset = Load(Key);

        Assert.Equal([name, "XAesGcmKey", name], keyset.Keys.Select(key => key.Type));
    }

    [Fact]
    public void AnImportedKeyOpensItsOldMessagesUntilItIsDestroyed()
    {
        using var old = new GcmCipher(Convert.FromHexString(Iv));
        byte[] message = old.Seal([7]);
        WriteText("old", Iv);
        WriteText("aes-192", Iv + Iv[..16]);
        Aesx($"keyset create set {WithKey}").AssertDone();

        string id = Aesx($"keyset import set --from old {WithKey}").AssertDone().Text.TrimEnd('\n');
        byte[] before = Read("set");
        using Keyset imported = Load(Key);
        Aesx($"keyset import set --from old {WithKey}").AssertFails(2, $"already, as key {id}");
        Aesx($"keyset import set --from old {WithKey} --type xaes-gcm").AssertFails(2, "--from");
        Aesx($"keyset import set --from aes-192 {WithKey}").AssertFails(2, "--from");
        Aesx($"keyset import set --from key {WithKey}").AssertFails(2, "Use another master key");
        Aesx($"keyset rewrap set --new-key-file old {WithKey}").AssertFails(2, "Use another master key");
        Aesx($"keyset import set {WithKey}").AssertFails(2, "needs --from");
        Aesx($"keyset destroy set {id} {WithKey}").AssertFails(2, "Disable it first");
        Assert.Equal(before, Read("set"));
        Aesx($"keyset disable set {id} {WithKey}").AssertDone();
        Aesx($"keyset destroy set {id} {WithKey}").AssertDone();
        Aesx($"keyset enable set {id} {WithKey}").AssertFails(2, "has been destroyed");

        Assert.Equal([7], imported.Open(message));
        Assert.EndsWith($"{id,-10}  destroyed  no prefix\n", Aesx($"keyset list set {WithKey}").AssertDone().Text);
    }

    [Fact]
    public void AKeyOf64BytesIsImportedForAesSiv()
    {
        using var old = new SivCipher(Convert.FromHexString(Key + Iv + Iv));
        WriteText("old", Key + Iv + Iv);
        Aesx($"keyset create set {WithKey} --type aes-siv").AssertDone();
        Aesx($"keyset import set --from old {WithKey}").AssertDone();
        using Keyset keyset = Load(Key);

        Assert.Equal([7], keyset.Open(old.Seal([7], "label"u8), "label"u8));
    }

    [Fact]
    public void TheContextStaysUntilRewrapChangesIt()
    {
        WriteText("next", Iv + Iv);
        Aesx($"keyset create set {WithKey} --context büro").AssertDone();
        Aesx($"keyset add set {WithKey} --context büro").AssertDone();
        Aesx($"keyset list set {WithKey}").AssertFails(3, "needs its --context");
        Aesx($"keyset add set {WithKey} --context other").AssertFails(3, "--context differs");
        Aesx("keyset create plain --unprotected --context büro").AssertFails(2, "needs a master key");
        Aesx($"keyset rewrap set {WithKey} --context büro --new-context --quiet").AssertFails(2, "--new-context");
        Aesx($"keyset rewrap set {WithKey} --context büro --new-key-file next").AssertDone();
        using Keyset kept = Load(Iv + Iv, "büro"u8);
        Aesx("keyset rewrap set --key-file next --context büro --new-context orders").AssertDone();
        using Keyset changed = Load(Iv + Iv, "orders"u8);
        Aesx("keyset rewrap set --key-file next --context orders --no-context").AssertDone();
        using Keyset removed = Load(Iv + Iv);

        Assert.All([kept, changed, removed], keyset => Assert.Equal(2, keyset.Keys.Count));
    }

    [Fact]
    public void RunsAtTheSameTimeLoseNoKeyAndKeepThePermissions()
    {
        string[] lines = Shell($"""
            aesx keyset create set {WithKey} && stat -c %a set && chmod 640 set &&
            seq 4 | xargs -P 4 -I N aesx keyset add set {WithKey} && stat -c %a set
            """).AssertDone().Text.Split('\n', StringSplitOptions.RemoveEmptyEntries);
        using Keyset keyset = Load(Key);

        Assert.Equal(("600", "640"), (lines[0], lines[^1]));
        Assert.Equal(keyset.Keys.Skip(1).Select(key => $"{key.Id}").Order(), lines[1..^1].Order());
        Assert.Equal(5, keyset.Keys.Count);
    }

    private Keyset Load(string masterKey, ReadOnlySpan<byte> context = default)
    {
        using var cipher = new GcmCipher(Convert.FromHexString(masterKey));
        return Keyset.Read(new MemoryStream(Read("set")), cipher, context);
    }
}
