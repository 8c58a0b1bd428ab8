// The inverse of SboxCircuit as 106 gates, found and ordered in the same way.

using System.Runtime.CompilerServices;

namespace AesX.Backends.Portable;

internal static unsafe class InverseSboxCircuit
{
    /// <inheritdoc cref="SboxCircuit.Apply"/>
    [MethodImpl(Jit.Root)]
    public static void Apply<T, TOps>(T* x, int groups)
        where T : unmanaged
        where TOps : struct, IWordOps<T>
    {
        for (; groups > 0; groups--, x += 8)
        {
            T t0 = TOps.Xor(TOps.Load(x + 2), TOps.Load(x + 6));
            T t1 = TOps.Xor(TOps.Load(x + 3), TOps.Load(x + 4));
            T t2 = TOps.Xor(t0, TOps.Load(x + 3));
            T t3 = TOps.Xor(t0, TOps.Load(x + 5));
            T t4 = TOps.Xor(t0, TOps.Load(x + 7));
            T t5 = TOps.Xor(TOps.Load(x + 1), TOps.Load(x + 5));
            T t6 = TOps.Xor(t5, TOps.Load(x + 3));
            T t7 = TOps.Xor(TOps.Load(x), TOps.Load(x + 5));
            T t8 = TOps.Xor(t7, t1);
            T t9 = TOps.Xor(t4, t6);
            T t10 = TOps.Xor(t3, t9);
            T t11 = TOps.Xor(t7, TOps.Load(x + 7));
            T t12 = TOps.Xor(t7, t9);
            T t13 = TOps.Or(t8, TOps.Load(x + 3));
            T t14 = TOps.AndNot(t10, t2);
            T t15 = TOps.Xor(t14, t13);
            T t16 = TOps.Xor(t1, t15);
            T t17 = TOps.Xor(t13, t3);
            T t18 = TOps.Xor(TOps.Load(x + 6), TOps.Load(x + 1));
            T t19 = TOps.Xor(t18, t11);
            T t20 = TOps.Xor(t19, t8);
            T t21 = TOps.And(t20, t3);
            T t22 = TOps.Xor(t15, t21);
            T t23 = TOps.Xor(t21, TOps.Load(x + 6));
            T t24 = TOps.Xor(t20, t2);
            T t25 = TOps.AndNot(t24, t9);
            T t26 = TOps.Xor(t25, t23);
            T t27 = TOps.Xor(t17, t26);
            T t28 = TOps.AndNot(t4, t18);
            T t29 = TOps.Xor(t12, TOps.Load(x + 6));
            T t30 = TOps.And(t29, t19);
            T t31 = TOps.Xor(t28, t30);
            T t32 = TOps.Xor(t26, t31);
            T t33 = TOps.AndNot(t12, t5);
            T t34 = TOps.Xor(t30, t33);
            T t35 = TOps.Xor(t16, t34);
            T t36 = TOps.Xor(t4, TOps.Load(x + 4));
            T t37 = TOps.AndNot(t36, t6);
            T t38 = TOps.Xor(t37, t27);
            T t39 = TOps.Xor(t5, t10);
            T t40 = TOps.And(t39, t11);
            T t41 = TOps.Xor(t40, t22);
            T t42 = TOps.Xor(t41, t35);
            T t43 = TOps.And(t35, t38);
            T t44 = TOps.And(t35, t32);
            T t45 = TOps.AndNot(t41, t43);
            T t46 = TOps.Xor(t45, t44);
            T t47 = TOps.Xor(t44, t38);
            T t48 = TOps.And(t41, t47);
            T t49 = TOps.AndNot(t42, t38);
            T t50 = TOps.AndNot(t32, t49);
            T t51 = TOps.Xor(t47, t50);
            T t52 = TOps.Or(t32, t48);
            T t53 = TOps.Xor(t48, t42);
            T t54 = TOps.Xor(t43, t52);
            T t55 = TOps.Xor(t53, t51);
            T t56 = TOps.And(t20, t55);
            T t57 = TOps.And(t55, t3);
            T t58 = TOps.And(t9, t53);
            T t59 = TOps.And(t6, t46);
            T t60 = TOps.And(t36, t46);
            T t61 = TOps.And(t24, t53);
            T t62 = TOps.Xor(t53, t46);
            T t63 = TOps.Xor(t46, t54);
            T t64 = TOps.And(t8, t63);
            T t65 = TOps.And(t2, t51);
            T t66 = TOps.Xor(t60, t64);
            T t67 = TOps.Xor(t64, t65);
            T t68 = TOps.And(t18, t62);
            T t69 = TOps.Xor(t61, t66);
            T t70 = TOps.Xor(t66, t68);
            T t71 = TOps.And(t5, t54);
            T t72 = TOps.And(t12, t54);
            T t73 = TOps.And(t10, t51);
            T t74 = TOps.Xor(t54, t51);
            T t75 = TOps.And(t39, t74);
            T t76 = TOps.And(t4, t62);
            T t77 = TOps.And(t11, t74);
            T t78 = TOps.Xor(t62, t74);
            T t79 = TOps.And(t29, t78);
            T t80 = TOps.And(t78, t19);
            T t81 = TOps.Xor(t58, t75);
            T t82 = TOps.Xor(t75, t79);
            T t83 = TOps.Xor(t57, t82);
            T t84 = TOps.Xor(t59, t76);
            T t85 = TOps.Xor(t76, t70);
            T t86 = TOps.Xor(t81, t85);
            T t87 = TOps.And(t63, TOps.Load(x + 3));
            T t88 = TOps.Xor(t73, t84);
            T t89 = TOps.Xor(t84, t87);
            T t90 = TOps.Xor(t79, t89);
            T t91 = TOps.Xor(t71, t56);
            T t92 = TOps.Xor(t91, t69);
            T t93 = TOps.Xor(t88, t92);
            T t94 = TOps.Xor(t70, t90);
            T t95 = TOps.Xor(t92, t80);
            T t96 = TOps.Xor(t80, t90);
            T t97 = TOps.Xor(t67, t93);
            T t98 = TOps.Xor(t72, t97);
            T t99 = TOps.Xor(t97, t77);
            T t100 = TOps.Xor(t83, t98);
            T t101 = TOps.Xor(t95, t86);
            T t102 = TOps.Xor(t98, t86);
            T t103 = TOps.Xor(t69, t94);
            T t104 = TOps.Xor(t56, t99);
            T t105 = TOps.Xor(t99, t103);
            x[0] = t93;
            x[1] = t94;
            x[2] = t100;
            x[3] = t104;
            x[4] = t101;
            x[5] = t102;
            x[6] = t96;
            x[7] = t105;
        }
    }
}
