package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Strings;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands in for a value that holds arrays, where kernels order, hash or compare only flat values. The bytes are equal, and
 * sort, as Spark's values do. Each part begins with 1 for null and 2 otherwise, and 0 ends an array.
 */
public enum SortableBytes implements StrictOperation {
    OF_FLAT_VALUE;

    private static final Expr END = bytes(0);
    private static final Expr NULL = bytes(1);
    private static final Expr PRESENT = bytes(2);

    /** A flat value itself, or else the bytes of a value that is not null. */
    public static Expr orFlat(Term value) {
        return value instanceof Expr flat
                ? flat
                : (Expr) Terms.onlyIf(Terms.isPresent(value), ofPresent(Requirement.assumed(value)));
    }

    private static Expr of(Term value) {
        return Indexes.ifElse(Terms.isPresent(value), ofPresent(value), NULL);
    }

    private static Expr ofPresent(Term value) {
        if (value instanceof Term.ListTerm list) {
            Expr elements = Loops.joined(list.size(), index -> of(list.element().apply(index)), bytes());
            return Expr.of(
                    Strings.CONCAT,
                    Primitive.BINARY,
                    PRESENT,
                    Expr.of(Conditional.COALESCE, Primitive.BINARY, elements, bytes()),
                    END);
        }
        return value instanceof Term.StructTerm struct
                ? Expr.of(
                        Strings.CONCAT,
                        Primitive.BINARY,
                        Stream.concat(
                                        Stream.of(PRESENT),
                                        struct.fields().stream().map(SortableBytes::of))
                                .toArray(Expr[]::new))
                : Expr.of(OF_FLAT_VALUE, Primitive.BINARY, (Expr) value);
    }

    private static Expr bytes(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(at -> bytes[at] = (byte) values[at]);
        return Constant.of(Primitive.BINARY, Datum.of(bytes));
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return 32;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String template =
                switch (operands.get(0).register()) {
                    case BOOL -> "sortable_number(i64_of_i32(i32($0)), 0lu, false)";
                    case INT -> "sortable_number(i64_of_i32($0), 0lu, false)";
                    case LONG -> "sortable_number($0, 0lu, false)";
                    case FLOAT -> "sortable_number(i64_of_i32(float_order($0)), 0lu, false)";
                    case DOUBLE -> "sortable_number(double_order($0), 0lu, false)";
                    case BIG -> "sortable_number(bitcast<i64>($0.y), $0.x, true)";
                    case TEXT -> "sortable_text($0)";
                };
        return Outcome.of(emitter.let(template, operands.get(0)));
    }
}
