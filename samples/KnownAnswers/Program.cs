using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using AesX.Vaes;
using KnownAnswers;

// Under Native AOT the first run is on the intrinsics, because VAES waits there until it is asked for.
List<string> results = [SelfTest.Run()];
if (VaesBackend.TryEnable(out string? reason) && !RuntimeFeature.IsDynamicCodeCompiled)
{
    results.Add(SelfTest.Run());
}

results.ForEach(result => Console.WriteLine($"{RuntimeInformation.RuntimeIdentifier}, {result}"));
Console.Write(reason is null ? "" : $"No VAES. {reason}{Environment.NewLine}");
return results.TrueForAll(result => result.EndsWith(": passed", StringComparison.Ordinal)) ? 0 : 1;
