namespace AesX;

/// <summary>
/// Marks an internal that AesX.Files, AesX.Gpu and AesX.Keysets may use: a whole internal type, or one member of a public
/// type. A test fails if they use any other. They depend on the core's exact version, so a marked internal can still change.
/// </summary>
[AttributeUsage(AttributeTargets.All, Inherited = false)]
internal sealed class UsedByPackagesAttribute : Attribute;
