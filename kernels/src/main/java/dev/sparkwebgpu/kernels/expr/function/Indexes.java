package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import java.util.List;

/** Short forms for the arithmetic and the tests on the indexes and sizes of arrays, and on the numbers of rows. */
public final class Indexes {
    public static final Expr ZERO = Constant.ofInt(0);
    public static final Expr ONE = Constant.ofInt(1);

    private Indexes() {}

    public static Expr plus(Expr left, Expr right) {
        return Expr.of(Arithmetic.ADD, left.type(), left, right);
    }

    public static Expr minus(Expr left, Expr right) {
        return Expr.of(Arithmetic.SUBTRACT, left.type(), left, right);
    }

    public static Expr least(Expr... values) {
        return Expr.of(Conditional.LEAST, Primitive.INT, values);
    }

    public static Expr greatest(Expr... values) {
        return Expr.of(Conditional.GREATEST, Primitive.INT, values);
    }

    public static Expr less(Expr left, Expr right) {
        return Expr.test(Comparison.LESS, left, right);
    }

    public static Expr equal(Expr left, Expr right) {
        return Expr.test(Comparison.EQUAL, left, right);
    }

    public static Expr ifElse(Expr condition, Expr ifTrue, Expr ifFalse) {
        return (Expr) Terms.ifElse(condition, ifTrue, ifFalse);
    }

    /** The value, or null if one of the terms is null. */
    public static Expr ifPresent(List<? extends Term> terms, Expr value) {
        Expr[] present = terms.stream().map(Terms::isPresent).toArray(Expr[]::new);
        return (Expr) Terms.onlyIf(Expr.test(Logic.AND, present), value);
    }

    /** The element at an index that is not negative, or null past the end. */
    public static Term elementOrNull(Term.ListTerm list, Expr index) {
        return Terms.onlyIf(less(index, list.size()), list.element().apply(index));
    }

    /** An operand for the elements of a result to read. The result's size raises its errors. */
    public static Term.ListTerm source(Term list) {
        return (Term.ListTerm) Requirement.assumed(list);
    }
}
