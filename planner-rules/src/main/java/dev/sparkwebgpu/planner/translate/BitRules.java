package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowEncoding;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.BitwiseGet;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.XxHash64;

/** Bitwise operators, shifts and hashes. */
final class BitRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.plain(BitwiseAnd.class, "`&`", Bitwise.AND),
            FunctionRule.plain(BitwiseOr.class, "`|`", Bitwise.OR),
            FunctionRule.plain(BitwiseXor.class, "`^`", Bitwise.XOR),
            FunctionRule.plain(BitwiseNot.class, "`~`", Bitwise.NOT),
            FunctionRule.plain(ShiftLeft.class, "`<<`, `shiftleft`", Bitwise.SHIFT_LEFT),
            FunctionRule.plain(ShiftRight.class, "`>>`, `shiftright`", Bitwise.SHIFT_RIGHT),
            FunctionRule.plain(ShiftRightUnsigned.class, "`>>>`, `shiftrightunsigned`", Bitwise.SHIFT_RIGHT_UNSIGNED),
            FunctionRule.of(
                    BitwiseCount.class,
                    "`bit_count`",
                    (count, call) -> call.applyTo(Bitwise.COUNT, ErrorMode.LEGACY, Conversion.toLong(call.scalar(0)))),
            FunctionRule.of(BitwiseGet.class, "`bit_get`, `getbit`", (get, call) -> bit(call)),
            FunctionRule.plain(UnsafeRowBytes.class, "", UnsafeRowEncoding.BYTES),
            hashing(Murmur3Hash.class, "`hash`", Hashing.MURMUR3),
            hashing(XxHash64.class, "`xxhash64`", Hashing.XXHASH64));

    private BitRules() {}

    private static Expr bit(Call call) {
        int width = call.scalar(0).type().bits();
        boolean isInRange =
                Constant.intValue(call.scalar(1)).stream().anyMatch(position -> position >= 0 && position < width);
        return call.applyTo(
                isInRange ? Bitwise.GET : Bitwise.checkedGet(width),
                ErrorMode.LEGACY,
                Conversion.toLong(call.scalar(0)),
                call.scalar(1));
    }

    private static <E extends HashExpression<?>> FunctionRule<E> hashing(
            Class<E> type, String written, Hashing hashing) {
        return FunctionRule.of(type, written, (hash, call) -> {
                    ScalarType result = (ScalarType) call.type();
                    return hash(hashing, Constant.of(result, Datums.of(hash.seed(), result)), call.operands());
                })
                .over(Operands.TRANSPARENT)
                .onlyIf(
                        hash -> !hash.children().exists(operand -> SparkTypes.hasMap(operand.dataType())),
                        "an operand holds a map");
    }

    /** Each flat value within the operands updates the hash, unless it is null. */
    private static Expr hash(Hashing hashing, Expr seed, List<Term> values) {
        List<Expr> operands = new ArrayList<>(List.of(seed));
        for (Term value : values.stream().flatMap(BitRules::outsideStructs).toList()) {
            if (value instanceof Term.ListTerm list) {
                Expr before = new Expr(hashing, seed.type(), ErrorMode.LEGACY, operands);
                operands = new ArrayList<>(List.of(Loops.fold(
                        list.size(),
                        before,
                        (index, hash) -> hash(
                                hashing,
                                hash,
                                List.of(Indexes.source(list).element().apply(index))))));
            } else {
                operands.add((Expr) value);
            }
        }
        return new Expr(hashing, seed.type(), ErrorMode.LEGACY, operands);
    }

    private static Stream<Term> outsideStructs(Term value) {
        return value instanceof Term.StructTerm struct
                ? IntStream.range(0, struct.fields().size())
                        .boxed()
                        .flatMap(field -> outsideStructs(Terms.field(struct, field)))
                : Stream.of(value);
    }
}
