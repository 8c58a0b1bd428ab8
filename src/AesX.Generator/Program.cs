// Assembles AesX's VAES kernels. The library's build runs "write", and "disassemble" prints the same code for a reader.

using AesX.Generator;

switch (args)
{
    case ["write", string path]:
        File.WriteAllText(path, SourceFile.Write(KernelImage.AssembleAll()));
        return 0;
    case ["disassemble"]:
        Console.Out.Write(Listing.Write(KernelImage.AssembleAll()));
        return 0;
    default:
        Console.Error.WriteLine("Usage: AesX.Generator write FILE | disassemble");
        return 2;
}
