namespace AesX.Generator.Routines;

/// <summary>The calling conventions of x64.</summary>
internal enum Convention
{
    /// <summary>That of Linux.</summary>
    SystemV,

    /// <summary>That of Windows.</summary>
    Windows,
}
