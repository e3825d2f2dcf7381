package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Catalyst's values as terms. */
public final class Literals {
    // Literals go to the device with each batch.
    private static final int LONGEST_STRING = 1 << 20;

    private Literals() {}

    /** Says why a kernel cannot take a literal. */
    static Optional<String> obstacle(Literal literal) {
        Object value = literal.value();
        if (isHuge(literal)) {
            return Optional.of("a literal has more than " + LONGEST_STRING + " bytes");
        }
        return value != null && SparkTypes.isOpaque(literal.dataType())
                ? Optional.of("a literal of the type " + literal.dataType().catalogString() + " is not supported")
                : Optional.empty();
    }

    static boolean isHuge(Literal literal) {
        Object value = literal.value();
        return (value instanceof UTF8String text ? text.numBytes() : value instanceof byte[] binary ? binary.length : 0)
                > LONGEST_STRING;
    }

    static Term term(@Nullable Object value, DataType type) {
        ColumnType carrier = SparkTypes.carrier(type);
        if (value == null) {
            return Terms.nullOf(carrier);
        }
        if (type instanceof ArrayType array) {
            return Terms.list(
                    (ListOf) carrier,
                    terms((ArrayData) value, ((ArrayData) value).numElements(), at -> array.elementType()));
        }
        if (type instanceof MapType map) {
            MapData entries = (MapData) value;
            List<Term> keys = terms(entries.keyArray(), entries.numElements(), at -> map.keyType());
            List<Term> values = terms(entries.valueArray(), entries.numElements(), at -> map.valueType());
            return Terms.list(
                    (ListOf) carrier,
                    IntStream.range(0, keys.size())
                            .mapToObj(at -> MapRules.entry(keys.get(at), values.get(at)))
                            .toList());
        }
        if (type instanceof StructType struct) {
            return Terms.struct(terms(
                    (InternalRow) value, struct.size(), at -> struct.apply(at).dataType()));
        }
        return Constant.of((ScalarType) carrier, Datums.of(value, (ScalarType) carrier));
    }

    private static List<Term> terms(SpecializedGetters values, int count, IntFunction<DataType> types) {
        return IntStream.range(0, count)
                .mapToObj(at -> term(values.isNullAt(at) ? null : values.get(at, types.apply(at)), types.apply(at)))
                .toList();
    }

    /** The length of a unit of time. */
    static Expr micros(ChronoUnit unit) {
        return ofLong(TimeUnit.MICROSECONDS.convert(unit.getDuration()));
    }

    /** The value of a literal of this class that is not null. */
    public static <T> Optional<T> valueOf(Expression expression, Class<T> type) {
        return expression instanceof Literal literal && type.isInstance(literal.value())
                ? Optional.of(type.cast(literal.value()))
                : Optional.empty();
    }

    /** Whether an operand is a literal that is not null. */
    static boolean isLiteral(Expression operand) {
        return valueOf(operand, Object.class).isPresent();
    }

    static String textOf(Expression literal) {
        return valueOf(literal, UTF8String.class).orElseThrow().toString();
    }

    static int intOf(Expression literal) {
        return valueOf(literal, Integer.class).orElseThrow();
    }

    static Expr ofLong(long value) {
        return Constant.of(Primitive.LONG, Datum.of(value));
    }

    /** Puts the values of subqueries that have run in their places, so that an executor can evaluate the expression. */
    static Expression forSubqueries(Expression expression) {
        return expression.transformUp(Scala.everywhere(part ->
                part instanceof ScalarSubquery ? new Literal(part.eval(InternalRow.empty()), part.dataType()) : part));
    }
}
