namespace CoDesign;

/// <summary>A temporary directory, holding a copy of the Verilog files, in which the tools run.</summary>
internal sealed class Workspace : IDisposable
{
    private static readonly string[] UnitSources = ["sbox.v", "sub_bytes.v"];

    private readonly DirectoryInfo _directory;

    public Workspace()
    {
        string[] sources = Directory.GetFiles(Path.Combine(AppContext.BaseDirectory, "Verilog"));
        _directory = Directory.CreateTempSubdirectory("aesx-codesign-");
        foreach (string source in sources)
        {
            File.Copy(source, PathOf(Path.GetFileName(source)));
        }
    }

    public string PathOf(string fileName) => Path.Combine(_directory.FullName, fileName);

    /// <summary>Compiles the unit under <paramref name="topModule"/> and starts its simulation.</summary>
    public ToolProcess Simulate(string topModule)
    {
        string compiled = $"{topModule}.vvp";
        RunToEnd("iverilog", ["-o", compiled, $"{topModule}.v", .. UnitSources]);
        return new ToolProcess("vvp", ["-n", compiled], _directory.FullName);
    }

    public void RunYosys(string script) => RunToEnd("yosys", ["-q", "-p", script, .. UnitSources]);

    public void Dispose() => _directory.Delete(recursive: true);

    private void RunToEnd(string tool, string[] arguments)
    {
        using var process = new ToolProcess(tool, arguments, _directory.FullName);
        process.Finish();
    }
}
