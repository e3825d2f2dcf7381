package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.function.CharacterTable;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Mask;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The {@link CharacterTable} of {@code mask}. The process that runs the kernel derives it from Spark's own function, because
 * its JVM decides which characters are letters and digits. A null keeps its kind of character.
 */
record MaskTable(
        @Nullable UTF8String upper,
        @Nullable UTF8String lower,
        @Nullable UTF8String digit,
        @Nullable UTF8String other) implements Operation {
    // A table that replaces every character would be large, so it ends after those of two bytes.
    private static final int END_WITH_OTHERS = 0x800;

    static Expr of(Mask mask) {
        return Expr.of(
                new MaskTable(
                        valueOf(mask.upperChar()),
                        valueOf(mask.lowerChar()),
                        valueOf(mask.digitChar()),
                        valueOf(mask.otherChar())),
                Primitive.BINARY);
    }

    private static @Nullable UTF8String valueOf(Expression literal) {
        return Literals.valueOf(literal, UTF8String.class).orElse(null);
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        // Spark looks at UTF-16 units, so no later character is a letter to it.
        int end = other == null ? Character.MIN_SUPPLEMENTARY_CODE_POINT : END_WITH_OTHERS;
        StringBuilder all = new StringBuilder();
        IntStream.range(0, end)
                .filter(unit -> !Character.isSurrogate((char) unit))
                .forEach(all::appendCodePoint);
        String masked = Mask.transformInput(all, upper, lower, digit, other).toString();
        CharacterTable table = new CharacterTable();
        for (int at = 0; at < all.length(); at++) {
            if (masked.charAt(at) != all.charAt(at)) {
                table.replace(all.charAt(at), masked.substring(at, at + 1));
            }
        }
        if (other != null) {
            table.doubtLaterPages();
        }
        return emitter.value(Constant.of(Primitive.BINARY, table.build()));
    }
}
