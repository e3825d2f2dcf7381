package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.loop.SortableBytes;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The flat values by which kernels group, join and order by a key. A flat key is its own only part. A struct's first
 * part is true, or null if the struct is. The parts of its fields follow, and are all null if the struct is. An array's
 * only part is its {@link SortableBytes}.
 */
public final class KeyParts {
    private KeyParts() {}

    /** Whether a type is flat, or a struct or an array of such keys. */
    static boolean isKey(DataType type) {
        return !SparkTypes.isOpaque(type) && !SparkTypes.hasMap(type);
    }

    static List<DataType> typesOf(DataType key) {
        return key instanceof StructType struct
                ? Stream.concat(
                                Stream.of(DataTypes.BooleanType),
                                Arrays.stream(struct.fields()).flatMap(field -> typesOf(field.dataType()).stream()))
                        .toList()
                : List.of(key instanceof ArrayType ? DataTypes.BinaryType : key);
    }

    public static int count(List<? extends Expression> keys) {
        return keys.stream().mapToInt(key -> typesOf(key.dataType()).size()).sum();
    }

    static List<Expr> of(Term key) {
        return parts(key, null).toList();
    }

    /** {@code enclosed} is whether all the structs around a value are present, or null if there are none. */
    private static Stream<Expr> parts(Term value, @Nullable Expr enclosed) {
        if (!(value instanceof Term.StructTerm struct)) {
            return Stream.of(SortableBytes.orFlat(enclosed == null ? value : Terms.onlyIf(enclosed, value)));
        }
        Expr present =
                enclosed == null ? Terms.isPresent(struct) : Expr.test(Logic.AND, enclosed, Terms.isPresent(struct));
        return Stream.concat(Stream.of(Constant.TRUE), struct.fields().stream())
                .flatMap(field -> parts(field, present));
    }

    /** A join matches no null part, but a null field equals a null field. So only the first of these parts can be null. */
    static List<Expr> ofJoinKey(Term key) {
        List<Expr> parts = of(key);
        return Stream.concat(
                        Stream.of(parts.get(0)),
                        parts.stream().skip(1).flatMap(part -> Stream.of(Terms.isPresent(part), orZero(part))))
                .toList();
    }

    private static Expr orZero(Expr part) {
        Datum zero = part.type().register() == Register.TEXT ? Datum.of(new byte[0]) : Datum.of(0);
        return Expr.of(Conditional.COALESCE, part.type(), part, Constant.of(part.type(), zero));
    }

    /** Puts such a key's term together in the same way. */
    static Term assembled(ColumnType type, Iterator<Expr> parts) {
        Expr first = parts.next();
        if (!(type instanceof StructOf struct)) {
            return first;
        }
        List<Term> fields = new ArrayList<>();
        struct.children().forEach(field -> fields.add(assembled(field, parts)));
        return new Term.StructTerm(struct, first, fields);
    }

    /** Puts a key that holds no array together from the next of some parts. */
    static Expression assembled(DataType type, Iterator<? extends Expression> parts) {
        Expression first = parts.next();
        if (!(type instanceof StructType struct)) {
            return first;
        }
        List<Expression> namesAndValues = new ArrayList<>();
        for (StructField field : struct.fields()) {
            namesAndValues.add(new Literal(UTF8String.fromString(field.name()), DataTypes.StringType));
            namesAndValues.add(assembled(field.dataType(), parts));
        }
        Expression present = new CreateNamedStruct(Scala.seq(namesAndValues));
        return new If(new IsNull(first), new Literal(null, present.dataType()), present);
    }
}
