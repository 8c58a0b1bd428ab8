using Mono.Cecil;

namespace AesX.Tool.Tests;

/// <summary>The rules of docs/architecture.md, read from the compiled assemblies. The tool's folder has them all.</summary>
public class ArchitectureTests
{
    private const string Mark = "UsedByPackagesAttribute";

    private static readonly string[] Layers =
        ["Pipelines", "Backends", "Vaes", "Modes", "Dispatch", "Keys", "Require", "Hazmat", "Aead", "Streaming"];

    private static readonly Lazy<(TypeDefinition From, TypeReference To)[]> CoreReferences = new(() =>
    [
        .. from type in Read("AesX").GetTypes()
           where Outermost(type).Namespace.StartsWith("AesX", StringComparison.Ordinal)
           where type.Name != Mark
           from used in ListUses(type).SelectMany(TypesIn).DistinctBy(used => used.FullName)
           select ((TypeDefinition)Outermost(type), Outermost(used)),
    ]);

    [Fact]
    public void ReferencesPointDownOnly()
    {
        Assert.Equal(
            Layers.Order(), CoreReferences.Value.Select(reference => Layers[LayerOf(reference.From)]).Distinct().Order());
        AssertNoReference((from, to) => to.Namespace.StartsWith("AesX", StringComparison.Ordinal) &&
            LayerOf(to.Resolve()) > LayerOf(from));
    }

    [Theory]
    [InlineData("AesX.Modes", "AesX.Backends.")]
    [InlineData("AesX.Modes", "System.Runtime.Intrinsics.")]
    [InlineData("AesX.Modes", "AesX.Pipelines")]
    [InlineData("AesX.Backends", "AesX.Pipelines")]
    [InlineData("AesX.Backends.Carryless", "AesX.Backends.AesInstructions")]
    [InlineData("AesX.Backends.AesInstructions", "AesX.Backends.Carryless")]
    [InlineData("AesX.Backends", "AesX.Backends.Stitched")]
    public void ALayerDoesNotKnow(string layer, string unknown) => AssertNoReference((from, to) =>
        from.Namespace.StartsWith(layer, StringComparison.Ordinal) && from.Namespace != unknown &&
        to.Namespace.StartsWith(unknown, StringComparison.Ordinal));

    [Fact]
    public void TheSafeCiphersUseNothingOfHazmat() =>
        AssertNoReference((from, to) => from.Namespace == "AesX" && to.Namespace == "AesX.Hazmat");

    [Theory]
    [InlineData("AesX.Files")]
    [InlineData("AesX.Gpu")]
    [InlineData("AesX.Keysets")]
    public void APackageUsesOnlyTheInternalsThatAreMarkedForIt(string package)
    {
        ModuleDefinition module = Read(package);
        IMemberDefinition[] internals =
        [
            .. from used in module.GetTypeReferences().Concat(module.GetMemberReferences())
               where (used as TypeReference ?? used.DeclaringType).Scope.Name == "AesX"
               let definition = used.Resolve()
               let owner = (TypeDefinition)Outermost(definition as TypeDefinition ?? definition.DeclaringType)
               where !owner.IsPublic || definition is MethodDefinition { IsPublic: false } or FieldDefinition { IsPublic: false }
               select owner.IsPublic ? definition : owner,
        ];

        Assert.NotEmpty(internals);
        Assert.All(internals.Distinct(), member =>
            Assert.True(member.CustomAttributes.Any(attribute => attribute.AttributeType.Name == Mark), $"Unmarked: {member}"));
    }

    [Fact]
    public void TheToolsFoldersReferOnlyToLowerOnes()
    {
        // Folders on one line may use each other. Program is the top, and has no folder.
        string[][] layers =
        [
            ["IO", "Reporting", "Systems"], ["Options"], ["Startup"], ["Help"], ["Secrets"], ["Planning"], ["Archives"],
            ["Commands"], [""],
        ];
        int LayerOf(TypeReference type) =>
            Array.FindIndex(layers, folders => folders.Contains(type.Namespace.Split('.').ElementAtOrDefault(2) ?? ""));
        (TypeReference From, TypeReference To)[] references =
        [
            .. from type in Read("AesX.Tool").GetTypes()
               from used in ListUses(type).SelectMany(TypesIn).Select(Outermost)
               where Outermost(type).Namespace.StartsWith("AesX.Tool", StringComparison.Ordinal)
               where used.Namespace.StartsWith("AesX.Tool", StringComparison.Ordinal)
               select (Outermost(type), used),
        ];

        Assert.NotEmpty(references);
        Assert.Empty(references.Where(pair => LayerOf(pair.From) < 0 || LayerOf(pair.To) > LayerOf(pair.From))
            .Select(pair => $"{pair.From} uses {pair.To}").Distinct());
    }

    [Fact]
    public void OnlyOnePlaceInTheToolAsksWhichSystemItRunsOn() => Assert.Equal(
        ["AesX.Tool.Systems.HostSystem.get_Current"],
        (from type in Read("AesX.Tool").GetTypes()
         from method in type.Methods
         where method.HasBody && method.Body.Instructions.Any(step => TellsTheSystem(step.Operand as MemberReference))
         select $"{type.FullName}.{method.Name}").Distinct());

    [Fact]
    public void TheRestOfTheToolKnowsNoSystemInParticular()
    {
        const string Systems = "AesX.Tool.Systems";
        Assert.Equal(
            ["HostSystem", "Terminal"],
            (from type in Read("AesX.Tool").GetTypes()
             where Outermost(type).Namespace != Systems
             from used in ListUses(type).SelectMany(TypesIn).Select(Outermost)
             where used.Namespace == Systems
             select used.Name).Distinct().Order());
    }

    private static bool TellsTheSystem(MemberReference? member) => (member?.DeclaringType?.Name, member?.Name) is
        ("OperatingSystem" or "OSPlatform", _) or ("Environment", "get_OSVersion") or
        ("RuntimeInformation", "IsOSPlatform" or "get_OSDescription" or "get_RuntimeIdentifier");

    private static void AssertNoReference(Func<TypeDefinition, TypeReference, bool> isForbidden) => Assert.Empty(
        CoreReferences.Value.Where(pair => isForbidden(pair.From, pair.To))
            .Select(pair => $"{pair.From} uses {pair.To}").Distinct());

    private static ModuleDefinition Read(string name)
    {
        var resolver = new DefaultAssemblyResolver();
        resolver.AddSearchDirectory(AppContext.BaseDirectory);
        return ModuleDefinition.ReadModule(
            Path.Combine(AppContext.BaseDirectory, $"{name}.dll"),
            new ReaderParameters { AssemblyResolver = resolver, InMemory = true });
    }

    // The two top layers and the argument checks share the namespace AesX.
    private static int LayerOf(TypeDefinition type) => Array.IndexOf(Layers,
        type.Namespace != "AesX" ? type.Namespace.Split('.')[1] :
        type.Name == "Require" ? "Require" :
        type.Name == nameof(AeadCipher) || type.BaseType?.Name == nameof(AeadCipher) ? "Aead" : "Streaming");

    private static TypeReference Outermost(TypeReference type) => type.DeclaringType is { } outer ? Outermost(outer) : type;

    private static IEnumerable<object?> ListUses(TypeDefinition type) =>
    [
        type.BaseType,
        .. type.Interfaces.Select(implemented => implemented.InterfaceType),
        .. type.GenericParameters.Concat(type.Methods.SelectMany(method => method.GenericParameters))
            .SelectMany(parameter => parameter.Constraints, (_, constraint) => constraint.ConstraintType),
        .. type.Fields,
        .. type.Methods,
        .. type.Methods.Where(method => method.HasBody).SelectMany(method => method.Body.Instructions, (_, step) => step.Operand),
    ];

    private static IEnumerable<TypeReference> TypesIn(object? use) => use switch
    {
        GenericParameter => [],
        GenericInstanceType generic => generic.GenericArguments.Append(generic.ElementType).SelectMany(TypesIn),
        FunctionPointerType => [],
        TypeSpecification wrapper => TypesIn(wrapper.ElementType),
        TypeReference type => [type],
        GenericInstanceMethod generic => generic.GenericArguments.SelectMany(TypesIn).Concat(TypesIn(generic.ElementMethod)),
        MethodReference method => method.Parameters.Select(parameter => parameter.ParameterType)
            .Concat([method.DeclaringType, method.ReturnType]).SelectMany(TypesIn),
        FieldReference field => TypesIn(field.DeclaringType).Concat(TypesIn(field.FieldType)),
        _ => [],
    };
}
