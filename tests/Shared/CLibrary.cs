using System.Diagnostics;

namespace AesX.Testing;

/// <summary>A few lines of C as a shared library, to stand in for a part of the system.</summary>
internal sealed class CLibrary : IDisposable
{
    private readonly DirectoryInfo _folder;

    public CLibrary(string name, string source)
    {
        Prerequisite.Linux();
        string compiler = Prerequisite.Program("gcc");
        _folder = Directory.CreateTempSubdirectory("aesx-c-");
        FilePath = Path.Combine(Folder, name);
        using var child = new Child(new ProcessStartInfo(compiler, ["-shared", "-fPIC", "-x", "c", "-", "-o", FilePath]));
        child.Finish(Encoding.UTF8.GetBytes(source)).AssertDone();
    }

    public string Folder => _folder.FullName;

    public string FilePath { get; }

    public void Dispose() => _folder.Delete(recursive: true);
}
