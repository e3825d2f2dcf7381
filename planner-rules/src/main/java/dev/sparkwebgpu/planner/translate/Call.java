package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import java.util.List;
import java.util.function.Function;

/**
 * The translated operands of a Catalyst expression, and the type of its result.
 *
 * @param lambdas its other operands. Each gives its body's value for some arguments, and ignores those that it does not name
 */
public record Call(ColumnType type, List<Term> operands, List<Function<List<Term>, Term>> lambdas) {
    public Term term(int index) {
        return operands.get(index);
    }

    public Expr scalar(int index) {
        return (Expr) operands.get(index);
    }

    public Term.ListTerm list(int index) {
        return (Term.ListTerm) operands.get(index);
    }

    public List<Expr> scalars() {
        return operands.stream().map(Expr.class::cast).toList();
    }

    /** An operation that raises no error, on all the operands. */
    public Expr apply(Operation operation) {
        return apply(operation, ErrorMode.LEGACY);
    }

    public Expr apply(Operation operation, ErrorMode mode) {
        return new Expr(operation, (ScalarType) type, mode, scalars());
    }

    /** An operation with this call's type, on other operands. */
    public Expr applyTo(Operation operation, ErrorMode mode, Expr... others) {
        return new Expr(operation, (ScalarType) type, mode, List.of(others));
    }

    /** Gives a value this call's type without changing its bits. */
    public Expr retyped(Expr value) {
        return Conversion.retyped(value, (ScalarType) type);
    }

    public static ErrorMode ansiIf(boolean failsOnError) {
        return failsOnError ? ErrorMode.ANSI : ErrorMode.LEGACY;
    }
}
