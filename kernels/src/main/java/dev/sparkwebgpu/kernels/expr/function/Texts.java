package dev.sparkwebgpu.kernels.expr.function;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.WgslFunction;

/** Short forms for the functions that are put together from other functions of text. Offsets count bytes from 0. */
public final class Texts {
    public static final Expr EMPTY = of("");

    private static final WgslFunction FIRST_BYTE = WgslFunction.of("select(0, i32(text_byte($0, 0u)), $0.size > 0u)");

    private Texts() {}

    public static Expr of(String literal) {
        return Constant.of(Primitive.STRING, Datum.of(literal.getBytes(UTF_8)));
    }

    public static Expr concat(Expr... texts) {
        return Expr.of(Strings.CONCAT, Primitive.STRING, texts);
    }

    /** The number of characters. */
    public static Expr length(Expr text) {
        return Expr.of(Strings.LENGTH, Primitive.INT, text);
    }

    public static Expr byteCount(Expr text) {
        return length(Conversion.retyped(text, Primitive.BINARY));
    }

    public static Expr bytes(Expr text, Expr offset, Expr count) {
        Expr whole = Conversion.retyped(text, Primitive.BINARY);
        return Conversion.retyped(
                Expr.of(Strings.SUBSTRING, Primitive.BINARY, whole, plus(offset, ONE), count), Primitive.STRING);
    }

    public static Expr bytesFrom(Expr text, Expr offset) {
        return bytes(text, offset, byteCount(text));
    }

    /** The unsigned byte at an offset, or 0 past the end. */
    public static Expr byteAt(Expr text, Expr offset) {
        return Expr.of(FIRST_BYTE, Primitive.INT, bytes(text, offset, ONE));
    }

    public static Expr contains(Expr text, String part) {
        return Expr.test(Strings.CONTAINS, text, of(part));
    }

    public static Expr replace(Expr text, String part, String replacement) {
        return Expr.of(TextEditing.REPLACE, Primitive.STRING, text, of(part), of(replacement));
    }

    /** Fills a text that has too few characters. Unlike SQL's functions, this never cuts it. */
    public static Expr padded(TextEditing side, Expr text, Expr width, String filler) {
        return Expr.of(side, Primitive.STRING, text, greatest(width, length(text)), of(filler));
    }

    /** The same text, for a function that decodes it in Spark, and so replaces bytes that are not valid. */
    public static Expr decoded(Expr text) {
        return Doubt.unless(Expr.test(Strings.IS_UTF8, text), Flag.INVALID_UTF8, text);
    }
}
