// The S-box as 103 gates, without its constant 0x63, which the round keys carry instead.
//
// It began as inversion in the tower field GF(((2^2)^2)^2), and was shrunk by a search that rewrites one
// gate at a time. Its signals therefore have no names; the tests check all 256 inputs. The order keeps few
// values alive and puts a dying operand first, for the 16 two-operand registers of SSE2.

using System.Runtime.CompilerServices;

namespace AesX.Backends.Portable;

internal static unsafe class SboxCircuit
{
    /// <summary>Substitutes in place. A group is eight aligned bit planes, lowest bit first.</summary>
    [MethodImpl(Jit.Root)]
    public static void Apply<T, TOps>(T* x, int groups)
        where T : unmanaged
        where TOps : struct, IWordOps<T>
    {
        for (; groups > 0; groups--, x += 8)
        {
            T t0 = TOps.Xor(TOps.Load(x), TOps.Load(x + 6));
            T t1 = TOps.Xor(t0, TOps.Load(x + 2));
            T t2 = TOps.Xor(t1, TOps.Load(x + 3));
            T t3 = TOps.Xor(t2, TOps.Load(x + 1));
            T t4 = TOps.Xor(t2, TOps.Load(x + 4));
            T t5 = TOps.Xor(t4, TOps.Load(x + 2));
            T t6 = TOps.Xor(t0, TOps.Load(x + 5));
            T t7 = TOps.Xor(t6, TOps.Load(x));
            T t8 = TOps.Xor(t4, TOps.Load(x + 7));
            T t9 = TOps.Xor(t7, t8);
            T t10 = TOps.Xor(t8, TOps.Load(x + 3));
            T t11 = TOps.Xor(t9, t5);
            T t12 = TOps.Xor(t1, t11);
            T t13 = TOps.AndNot(t3, t12);
            T t14 = TOps.Or(t7, t0);
            T t15 = TOps.Xor(t14, t13);
            T t16 = TOps.Or(TOps.Load(x + 2), TOps.Load(x));
            T t17 = TOps.Xor(t13, t16);
            T t18 = TOps.And(t6, t1);
            T t19 = TOps.AndNot(t9, TOps.Load(x + 3));
            T t20 = TOps.Xor(t19, t18);
            T t21 = TOps.Xor(t15, t20);
            T t22 = TOps.Xor(t6, t3);
            T t23 = TOps.And(t11, t22);
            T t24 = TOps.Xor(t0, t9);
            T t25 = TOps.Or(t10, t24);
            T t26 = TOps.Xor(t25, t23);
            T t27 = TOps.Xor(t26, TOps.Load(x + 6));
            T t28 = TOps.Xor(t20, t27);
            T t29 = TOps.Xor(t23, TOps.Load(x + 7));
            T t30 = TOps.Xor(t29, t17);
            T t31 = TOps.Xor(t3, t10);
            T t32 = TOps.AndNot(t31, t4);
            T t33 = TOps.Xor(t30, t32);
            T t34 = TOps.Xor(t31, TOps.Load(x));
            T t35 = TOps.AndNot(t5, t34);
            T t36 = TOps.Xor(t18, t35);
            T t37 = TOps.Xor(t17, t36);
            T t38 = TOps.Xor(t37, t24);
            T t39 = TOps.And(t28, t33);
            T t40 = TOps.Or(t38, t39);
            T t41 = TOps.And(t33, t21);
            T t42 = TOps.Xor(t41, t40);
            T t43 = TOps.Xor(t38, t39);
            T t44 = TOps.Or(t39, t21);
            T t45 = TOps.And(t21, t43);
            T t46 = TOps.Xor(t43, t28);
            T t47 = TOps.AndNot(t42, t46);
            T t48 = TOps.Xor(t33, t47);
            T t49 = TOps.AndNot(t28, t45);
            T t50 = TOps.Xor(t44, t49);
            T t51 = TOps.Xor(t28, t45);
            T t52 = TOps.And(t34, t50);
            T t53 = TOps.And(t10, t42);
            T t54 = TOps.And(t5, t50);
            T t55 = TOps.Xor(t51, t50);
            T t56 = TOps.Xor(t50, t48);
            T t57 = TOps.And(t22, t56);
            T t58 = TOps.And(t31, t55);
            T t59 = TOps.Xor(t57, t58);
            T t60 = TOps.Xor(t58, t53);
            T t61 = TOps.And(t4, t55);
            T t62 = TOps.Xor(t55, t42);
            T t63 = TOps.And(t12, t62);
            T t64 = TOps.And(t11, t56);
            T t65 = TOps.Xor(t56, t62);
            T t66 = TOps.And(t62, t3);
            T t67 = TOps.And(t1, t65);
            T t68 = TOps.And(t65, t6);
            T t69 = TOps.Xor(t66, t59);
            T t70 = TOps.Xor(t59, t52);
            T t71 = TOps.Xor(t68, t70);
            T t72 = TOps.And(t24, t42);
            T t73 = TOps.Xor(t42, t48);
            T t74 = TOps.And(t0, t73);
            T t75 = TOps.And(t73, t7);
            T t76 = TOps.And(t9, t48);
            T t77 = TOps.And(t48, TOps.Load(x + 3));
            T t78 = TOps.Xor(t52, t77);
            T t79 = TOps.Xor(t61, t74);
            T t80 = TOps.Xor(t64, t72);
            T t81 = TOps.Xor(t72, t79);
            T t82 = TOps.And(t51, TOps.Load(x));
            T t83 = TOps.Xor(t75, t82);
            T t84 = TOps.Xor(t82, t69);
            T t85 = TOps.Xor(t76, t84);
            T t86 = TOps.And(t51, TOps.Load(x + 2));
            T t87 = TOps.Xor(t63, t80);
            T t88 = TOps.Xor(t80, t85);
            T t89 = TOps.Xor(t67, t88);
            T t90 = TOps.Xor(t86, t81);
            T t91 = TOps.Xor(t85, t78);
            T t92 = TOps.Xor(t81, t78);
            T t93 = TOps.Xor(t54, t92);
            T t94 = TOps.Xor(t93, t87);
            T t95 = TOps.Xor(t87, t74);
            T t96 = TOps.Xor(t90, t71);
            T t97 = TOps.Xor(t60, t96);
            T t98 = TOps.Xor(t94, t83);
            T t99 = TOps.Xor(t91, t97);
            T t100 = TOps.Xor(t83, t97);
            T t101 = TOps.Xor(t84, t100);
            T t102 = TOps.Xor(t71, t89);
            x[0] = t89;
            x[1] = t102;
            x[2] = t98;
            x[3] = t101;
            x[4] = t99;
            x[5] = t95;
            x[6] = t96;
            x[7] = t100;
        }
    }
}
