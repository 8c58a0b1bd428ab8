using AesX.Gpu;

namespace AesX.Tool.Tests;

public class DeviceTests : ToolTest
{
    private const int Large = 3_000_003;

    [Theory]
    [InlineData("gpu", "")]
    [InlineData("gpu", "--buffer-size 4097")]
    [InlineData("hybrid", "--buffer-size 2M")]
    [InlineData("auto", "--buffer-size 64KiB")]
    public void EveryDeviceGivesTheCpusBytes(string device, string option)
    {
        RequireDevice();
        byte[] plaintext = WriteRandom("plain", Large);

        Assert.Empty(Aesx($"raw encrypt plain -o secret {Ctr} --device {device} {option}").AssertDone().Error);

        TestData.AssertSame(Aesx($"raw encrypt plain {Ctr} --device cpu").AssertDone().Output, Read("secret"));
        TestData.AssertSame(plaintext, Aesx($"raw decrypt {Ctr} --device {device} {option}", Read("secret")).AssertDone().Output);
    }

    [Fact]
    public void TheGpuTakesPassphrasesBase64AndTheWideBlock()
    {
        RequireDevice();
        byte[] plaintext = WriteRandom("plain", Large);
        Variables["SECRET"] = "correct horse";
        string wide = $"--cipher aes-512-ctr --key {Key} --iv {Key}{Key}";

        Aesx("raw encrypt plain -o secret --cipher aes-256-ctr --passphrase-env SECRET --base64 --device gpu").AssertDone();

        TestData.AssertSame(plaintext, OpenSsl("enc -d -aes-256-ctr -pbkdf2 -a -pass env:SECRET -in secret").AssertDone().Output);
        TestData.AssertSame(Aesx($"raw encrypt plain {wide}").AssertDone().Output, Aesx($"raw encrypt plain {wide} --device gpu").AssertDone().Output);
    }

    [Fact]
    public void DevicesNamesTheOneThatIsUsed()
    {
        GpuDevice best = RequireDevice();
        string listing = Aesx("devices").AssertDone().Text;

        Assert.Contains($"GPU: {best}; used by --device gpu", listing);
        Assert.True(!Prerequisite.IsStrict || listing.Contains("(OpenCL, ", StringComparison.Ordinal), listing);
    }

    [Fact]
    public void BuffersThatTheDeviceCannotHoldAreAnError()
    {
        Prerequisite.Require(!RequireDevice().IsGpu, "PoCL as the only device");
        Variables["POCL_MEMORY_LIMIT"] = "1";
        WriteRandom("plain", 100);

        Aesx($"raw encrypt plain -o secret {Ctr} --device gpu --buffer-size 1G").AssertFails(1, "smaller buffer size");
        Assert.Equal(["plain"], Entries);
    }

    [Fact]
    public void BuffersThatTheHostCannotHoldAreAnError()
    {
        RequireDevice();
        Variables["DOTNET_GCHeapHardLimit"] = $"{200 << 20:X}";

        Assert.Empty(Aesx($"raw encrypt {Ctr} --device gpu --buffer-size 64M", new byte[100]).AssertFails(1, "smaller buffer size").Output);
    }

    [Fact]
    public void WithoutADriverOnlyAutoRuns()
    {
        Prerequisite.Linux();
        (Variables["OCL_ICD_VENDORS"], Variables["CUDA_VISIBLE_DEVICES"]) = (PathOf("no-drivers"), "-1");
        WriteRandom("plain", 100);

        Aesx($"raw encrypt plain -o secret {Ctr} --device gpu").AssertFails(1, "No GPU was found");
        Aesx($"raw encrypt plain -o secret {Ctr} --device hybrid").AssertFails(1, "--device cpu");
        Assert.Equal(["plain"], Entries);
        Assert.Contains("GPU: none", Aesx("devices").AssertDone().Text);
        Assert.Equal(Aesx($"raw encrypt plain {Ctr}").Output, Aesx($"raw encrypt plain {Ctr} --device auto").AssertDone().Output);
    }

    [Theory]
    [InlineData($"{Ctr} --device tpu", "cpu or gpu or auto or hybrid")]
    [InlineData($"{Cbc} --device gpu", "--device applies only to CTR")]
    [InlineData($"{Cbc} --buffer-size 1M", "--buffer-size applies only to CTR")]
    [InlineData($"{Ctr} --buffer-size 1M", "needs --device")]
    [InlineData($"{Ctr} --device gpu --buffer-size 4095", "from 4K to 1G")]
    [InlineData($"{Ctr} --device gpu --buffer-size 1025M", "from 4K to 1G")]
    [InlineData($"{Ctr} --device auto --buffer-size 1.5M", "from 4K to 1G")]
    [InlineData($"{Ctr} --device auto --buffer-size 99999999999G", "from 4K to 1G")]
    [InlineData($"{Ctr} --device auto --buffer-size M", "from 4K to 1G")]
    public void WrongOptionsAreWrongUsage(string options, string cause) =>
        Usage.AssertRefused($"raw encrypt {options}", cause);

    [Theory]
    [InlineData($"raw encrypt plain -o secret {Ctr}", false)]
    [InlineData($"raw encrypt missing -o secret {Ctr} || true", false)]
    [InlineData($"encrypt plain {WithKey}", false)]
    [InlineData("devices", true)]
    public void IlgpuIsLoadedOnlyForAGpu(string command, bool isLoaded)
    {
        WriteKey();
        WriteRandom("plain", 100);

        Shell($"{Prerequisite.Program("strace")} -f -e trace=open,openat -o trace aesx {command}").AssertDone();

        Assert.Equal(isLoaded, Encoding.UTF8.GetString(Read("trace")).Contains("ILGPU.dll", StringComparison.Ordinal));
    }

    [Fact]
    public void AFileWrittenInALongRunOpensInAnyOther()
    {
        WriteKey();
        WriteSparse("sparse", 2L << 30);

        Shell($"aesx encrypt sparse -o - {WithKey} --threads 1 | aesx decrypt {WithKey} | cmp - sparse").AssertDone();
    }

    private static GpuDevice RequireDevice()
    {
        Prerequisite.Require(GpuDevice.All is [{ Problem: null }, ..], "a CUDA or OpenCL device");
        return GpuDevice.GetBest();
    }
}
