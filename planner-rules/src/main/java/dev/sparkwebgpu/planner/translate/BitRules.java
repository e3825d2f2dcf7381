package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowEncoding;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.Datums;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.BitwiseGet;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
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
            FunctionRule.of(Murmur3Hash.class, "`hash`", (hash, call) -> hash(Hashing.MURMUR3, hash.seed(), call))
                    .over(Operands.KEY),
            FunctionRule.of(XxHash64.class, "`xxhash64`", (hash, call) -> hash(Hashing.XXHASH64, hash.seed(), call))
                    .over(Operands.KEY));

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

    private static Expr hash(Hashing hashing, Object seed, Call call) {
        ScalarType type = (ScalarType) call.type();
        List<Expr> operands = new ArrayList<>(List.of(Constant.of(type, Datums.of(seed, type))));
        call.operands().stream().flatMap(KeyParts::values).forEach(operands::add);
        return new Expr(hashing, type, ErrorMode.LEGACY, operands);
    }
}
