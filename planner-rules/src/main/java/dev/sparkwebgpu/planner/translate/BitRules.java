package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowEncoding;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BitmapExpressionUtils;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.BitwiseGet;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;

/** Bitwise operators, shifts and hashes. */
final class BitRules {
    private static final String BITMAPS = "BitmapExpressionUtils";
    private static final Expr BITS_OF_A_BITMAP = Literals.ofLong(BitmapExpressionUtils.NUM_BITS);
    private static final Expr FIRST = Literals.ofLong(1);

    private static final List<FunctionRule<?>> WRITTEN = List.of(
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
            FunctionRule.ofStatic(
                    BITMAPS,
                    "bitmapBucketNumber",
                    "`bitmap_bucket_number`",
                    (bucket, call) -> bucketOf(call.scalar(0))),
            FunctionRule.ofStatic(
                    BITMAPS,
                    "bitmapBitPosition",
                    "`bitmap_bit_position`",
                    (position, call) -> positionOf(call.scalar(0))),
            FunctionRule.ofStatic(BITMAPS, "bitmapCount", "`bitmap_count`", (count, call) -> bitsIn(call.scalar(0))),
            FunctionRule.plain(UnsafeRowBytes.class, "", UnsafeRowEncoding.BYTES),
            hashing(Murmur3Hash.class, "`hash`", Hashing.MURMUR3),
            hashing(XxHash64.class, "`xxhash64`", Hashing.XXHASH64));

    static final List<FunctionRule<?>> ALL =
            Stream.concat(WRITTEN.stream(), hashOfPartitions().stream()).toList();

    private BitRules() {}

    /** Most versions of Spark choose partitions and buckets by a hash that knows collations. For the types that kernels read, it is the plain one. */
    @SuppressWarnings("unchecked")
    private static Optional<FunctionRule<?>> hashOfPartitions() {
        Expression hash = new HashPartitioning(Scala.seq(List.of(Literal.TrueLiteral())), 1)
                .partitionIdExpression()
                .children()
                .head();
        return hash instanceof Murmur3Hash
                ? Optional.empty()
                : Optional.of(hashing((Class<HashExpression<?>>) hash.getClass(), "", Hashing.MURMUR3));
    }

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

    private static Expr bucketOf(Expr number) {
        UnaryOperator<Expr> bucket = value -> Expr.of(Arithmetic.QUOTIENT, Primitive.LONG, value, BITS_OF_A_BITMAP);
        return ifElse(less(number, FIRST), bucket.apply(number), plus(bucket.apply(minus(number, FIRST)), FIRST));
    }

    private static Expr positionOf(Expr number) {
        Expr distance =
                ifElse(less(number, FIRST), Expr.of(Arithmetic.NEGATE, Primitive.LONG, number), minus(number, FIRST));
        return Expr.of(Arithmetic.REMAINDER, Primitive.LONG, distance, BITS_OF_A_BITMAP);
    }

    private static Expr bitsIn(Expr bitmap) {
        Expr bits = Loops.fold(
                Texts.byteCount(bitmap),
                Indexes.ZERO,
                (offset, sum) -> plus(
                        sum, Expr.of(Bitwise.COUNT, Primitive.INT, Conversion.toLong(Texts.byteAt(bitmap, offset)))));
        return Conversion.toLong(Indexes.ifPresent(List.of(bitmap), bits));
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
