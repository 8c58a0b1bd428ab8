using System.Runtime.InteropServices;
using KnownAnswers;

string result = SelfTest.Run();
Console.WriteLine($"{RuntimeInformation.RuntimeIdentifier}, {result}");
return result.EndsWith(": passed", StringComparison.Ordinal) ? 0 : 1;
