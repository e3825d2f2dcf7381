package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** A variable of the loop of some level. A loop's level is above those of the loops inside it that read its variables. */
record Variable(int level, int number) implements Operation {
    static Expr of(int level, int number, ScalarType type) {
        return Expr.of(new Variable(level, number), type);
    }

    static Expr index(int level) {
        return of(level, 0, Primitive.INT);
    }

    static void bindIndex(Emitter emitter, int level, int number, String code) {
        emitter.bind(
                of(level, number, Primitive.INT),
                new Value(Primitive.INT, List.of(emitter.let(code)), Emitter.TRUE, Emitter.NO_FLAGS));
    }

    @Override
    public int loopsRead(int byOperands) {
        return 1 << level;
    }

    /** Only a trial of a loop's body gets here, since a loop binds its variables. */
    @Override
    public Value emit(Emitter emitter, Expr call) {
        return new Value(call.type(), List.of("unbound"), "is_bound", Emitter.NO_FLAGS);
    }
}
