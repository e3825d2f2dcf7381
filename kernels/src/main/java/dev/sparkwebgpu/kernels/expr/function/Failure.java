package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Stands for an error that Spark raises. */
public enum Failure implements StrictOperation {
    IF;

    /** Returns {@code value}, and flags the rows for which the condition is true. */
    public static Expr when(Expr condition, Expr value) {
        return Terms.after(List.of(new Expr(IF, Primitive.BOOLEAN, ErrorMode.ANSI, List.of(condition))), value);
    }

    /** A value of any type that flags every row which reaches it. */
    public static Term always(ColumnType type) {
        Term nothing = Terms.nullOf(type);
        return Terms.withWitness(nothing, when(Constant.TRUE, nothing.witness()));
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        return Outcome.of(Emitter.TRUE).invalidIf(operands.get(0).code());
    }
}
