// ILGPU does not unroll loops, and a key picked by a loop variable would be copied to slow local memory. So a
// cipher is a list of nested structs: each holds one round key and then the rest, and inlining unrolls them.
//
// It must stay a list. ILGPU takes two structs with the same primitive fields for one type, and then fails to
// find a member of the second unless both are nested alike.

namespace AesX.Gpu.Kernels;

/// <summary>The remaining rounds, with their keys.</summary>
internal interface IRounds<TSelf, TState>
    where TSelf : unmanaged
    where TState : unmanaged
{
    /// <summary>Call it on a default value, so that the keys never need an address.</summary>
    TState Apply(TSelf keys, Table table, TState state);
}
