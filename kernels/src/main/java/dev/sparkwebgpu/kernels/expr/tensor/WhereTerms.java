package dev.sparkwebgpu.kernels.expr.tensor;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code tensor_where}, as lists that read one of two sources. */
public final class WhereTerms {
    public static final int MOST_AXES = 4;

    private WhereTerms() {}

    public static Term.ListTerm flat(Term condition, Term.ListTerm a, Term.ListTerm b, Term.ListTerm shapeArgument) {
        Shape shape = Shape.ofRankUpTo(shapeArgument, MOST_AXES);
        Expr isSound =
                Shape.and(shape.isSound(), shape.fitsFlat(a), shape.fitsFlat(b), coversLeadingAxes(condition, shape));
        return new Term.ListTerm(
                a.type(),
                Requirement.on(size(condition, a, List.of(b, shapeArgument)), isSound),
                index -> Terms.ifElse(
                        picksFlat(condition, a.size(), index),
                        a.element().apply(index),
                        b.element().apply(index)));
    }

    public static Term.ListTerm nested(Term condition, Term.ListTerm a, Term.ListTerm b) {
        Shape shape = Shape.ofNested(a);
        Expr isSound = Shape.and(
                shape.isSound(),
                shape.fitsNested(b, false),
                condition instanceof Term.ListTerm mask ? shape.fitsNested(mask, true) : Constant.TRUE);
        return new Term.ListTerm(
                a.type(),
                Requirement.on(size(condition, a, List.of(b)), isSound),
                ((Term.ListTerm) choose(Constant.TRUE, condition, a, b)).element());
    }

    /** The size of {@code a}, or null if one of the others is, with the errors of all arguments. */
    private static Expr size(Term condition, Term.ListTerm a, List<Term> others) {
        Expr present = Shape.and(others.stream().map(Terms::isPresent).toArray(Expr[]::new));
        List<Term> all = Stream.concat(Stream.of(condition, a), others.stream()).toList();
        return Terms.after(all, (Expr) Terms.onlyIf(present, a.size()));
    }

    private static Expr coversLeadingAxes(Term condition, Shape shape) {
        if (!(condition instanceof Term.ListTerm mask)) {
            return Constant.TRUE;
        }
        Stream<Expr> covers = IntStream.rangeClosed(1, shape.sizes().size())
                .mapToObj(rank -> Shape.equal(mask.size(), shape.elements(rank)));
        return Expr.test(
                Logic.OR,
                Stream.concat(Stream.of(Expr.test(Logic.IS_NULL, mask.size())), covers)
                        .toArray(Expr[]::new));
    }

    private static Expr picksFlat(Term condition, Expr elements, Expr index) {
        if (!(condition instanceof Term.ListTerm mask)) {
            return picks((Expr) condition);
        }
        Expr covered = Expr.of(Arithmetic.QUOTIENT, Primitive.INT, elements, mask.size());
        Expr entry = Expr.of(Arithmetic.QUOTIENT, Primitive.INT, index, covered);
        return Shape.and(Terms.isPresent(mask), picks((Expr) mask.element().apply(entry)));
    }

    /** {@code reached} is false below a list of the condition that is null. */
    private static Term choose(Expr reached, Term condition, Term a, Term b) {
        if (!(a instanceof Term.ListTerm list)) {
            return Terms.ifElse(Shape.and(reached, picks((Expr) condition)), a, b);
        }
        return new Term.ListTerm(list.type(), list.size(), index -> {
            Term fromA = list.element().apply(index);
            Term fromB = ((Term.ListTerm) b).element().apply(index);
            return condition instanceof Term.ListTerm mask
                    ? choose(
                            Shape.and(reached, Terms.isPresent(mask)),
                            mask.element().apply(index),
                            fromA,
                            fromB)
                    : choose(reached, condition, fromA, fromB);
        });
    }

    private static Expr picks(Expr entry) {
        ScalarType type = entry.type();
        return type == Primitive.BOOLEAN
                ? entry
                : Expr.test(Comparison.GREATER_OR_EQUAL, entry, Constant.of(type, one(type)));
    }

    private static Datum one(ScalarType type) {
        if (type instanceof FixedPoint decimal) {
            return Datum.of(BigInteger.TEN.pow(decimal.scale()));
        }
        return switch (type.register()) {
            case FLOAT -> Datum.of(Float.floatToRawIntBits(1));
            case DOUBLE -> Datum.of(Double.doubleToRawLongBits(1));
            default -> Datum.of(1);
        };
    }
}
