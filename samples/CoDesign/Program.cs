using CoDesign;

try
{
    using var workspace = new Workspace();
    Console.WriteLine($"Test bench: {TestBench.Run(workspace)}");
    Console.WriteLine($"Encryption: {Fips197Examples.Run(workspace)}");
    Console.WriteLine($"Synthesis:  {Synthesis.Run(workspace)}");
    Console.WriteLine(Synthesis.ComparisonWithPaper);
    return 0;
}
catch (Exception error) when (error is CheckFailedException or IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine($"FAILED: {error.Message}");
    return 1;
}
