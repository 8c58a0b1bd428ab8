// Turning a byte into an address takes two or three instructions, on the unit that the XORs and rotations already
// keep busy. CUDA's dot product of bytes picks, scales and adds in one, on another unit.
//
// CudaAsm.Emit cannot supply it, because its result passes through local memory.

using System.Reflection;
using System.Runtime.CompilerServices;
using ILGPU;
using ILGPU.Backends.OpenCL;
using ILGPU.Backends.PTX;
using ILGPU.IR;
using ILGPU.IR.Intrinsics;
using ILGPU.IR.Values;
using ILGPU.Runtime.Cuda;

namespace AesX.Gpu.Kernels;

/// <summary>The one step of the kernels that depends on the device.</summary>
internal static class ByteOffset
{
    /// <summary>The distance between a table's entries.</summary>
    public const int Stride = 128;

    /// <summary>Byte <paramref name="index"/> of a word, times the stride, plus <paramref name="start"/>.</summary>
    [IntrinsicImplementation]
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Of(uint word, int index, int start) => Compute(word, index, start);

    /// <summary>A context can compile the kernels for a real device only after this.</summary>
    public static void Register(Context.Builder builder)
    {
        IntrinsicImplementationManager manager = builder.GetIntrinsicManager();
        MethodInfo method = typeof(ByteOffset).GetMethod(nameof(Of))!;
        CudaArchitecture firstWithDotProduct = CudaArchitecture.SM_61;
        manager.RegisterMethod(method, new PTXIntrinsic(typeof(ByteOffset), nameof(EmitDotProduct), IntrinsicImplementationMode.GenerateCode, firstWithDotProduct));
        manager.RegisterMethod(method, new PTXIntrinsic(typeof(ByteOffset), nameof(Compute), IntrinsicImplementationMode.Redirect, null, firstWithDotProduct));
        manager.RegisterMethod(method, new CLIntrinsic(typeof(ByteOffset), nameof(Compute), IntrinsicImplementationMode.Redirect));
    }

    private static int Compute(uint word, int index, int start) => (int)(((word >> (8 * index)) & 0xFF) * Stride) + start;

    private static void EmitDotProduct(PTXBackend _, PTXCodeGenerator generator, Value call)
    {
        int index = call[1].ResolveAs<PrimitiveValue>()!.Int32Value;
        var word = generator.LoadPrimitive(call[0]);
        var start = generator.LoadPrimitive(call[2]);
        var result = generator.AllocateHardware(call);
        using PTXCodeGenerator.CommandEmitter command = generator.BeginCommand("dp4a.u32.u32");
        command.AppendArgument(result);
        command.AppendArgument(word);
        command.AppendConstant((long)Stride << (8 * index));
        command.AppendArgument(start);
    }
}
