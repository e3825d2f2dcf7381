package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads the values within the bytes of an {@code UnsafeRow}, which must be one piece. The first operand is the bytes of a
 * row, an array or a map, and the second an offset in them.
 */
public enum UnsafeRowDecoding implements StrictOperation {
    /** A flat value, or for binary also the bytes of a nested one. It is null if the bit in the third operand is set in the bitmap at the fourth. */
    SLOT,
    /** The int at the offset. */
    COUNT,
    /** The bytes from the offset on. */
    REST;

    private static final Expr WORD = Constant.ofInt(Long.BYTES);

    /** The only field of a row. */
    public static Term onlyField(Expr row, ColumnType type) {
        return ((Term.StructTerm) nested(row, new StructOf(List.of(type))))
                .fields()
                .get(0);
    }

    /** The row that begins at an offset in some bytes. */
    public static Term rowAt(Expr bytes, Expr offset, StructOf type) {
        return nested(rest(bytes, offset), type);
    }

    private static Term nested(Expr bytes, ColumnType type) {
        if (type instanceof StructOf struct) {
            int nullBytes = (int) Sizes.ceilDiv(struct.children().size(), Long.SIZE) * Long.BYTES;
            return new Term.StructTerm(
                    struct,
                    Indexes.ifPresent(List.of(bytes), Constant.TRUE),
                    IntStream.range(0, struct.children().size())
                            .mapToObj(field -> slot(
                                    bytes,
                                    struct.children().get(field),
                                    Constant.ofInt(nullBytes + field * Long.BYTES),
                                    Constant.ofInt(field),
                                    Indexes.ZERO))
                            .toList());
        }
        ListOf list = (ListOf) type;
        if (list.isMap()) {
            // A map is the size of its array of keys, that array, and the array of values.
            Term.ListTerm keys = (Term.ListTerm) nested(
                    rest(bytes, WORD), new ListOf(list.element().children().get(0)));
            Term.ListTerm values = (Term.ListTerm) nested(
                    rest(bytes, Indexes.plus(WORD, count(bytes))),
                    new ListOf(list.element().children().get(1)));
            return new Term.ListTerm(
                    list,
                    keys.size(),
                    index -> Terms.struct(List.of(
                            keys.element().apply(index), values.element().apply(index))));
        }
        // An array is its size, a bit for each null in whole words, and the slots.
        Expr nullWords = Expr.of(
                Bitwise.SHIFT_RIGHT,
                Primitive.INT,
                Indexes.plus(count(bytes), Constant.ofInt(Long.SIZE - 1)),
                Constant.ofInt(6));
        Expr slots = times(Indexes.plus(nullWords, Indexes.ONE), WORD);
        return new Term.ListTerm(
                list,
                count(bytes),
                index -> slot(
                        bytes,
                        list.element(),
                        Indexes.plus(slots, times(index, Constant.ofInt(slotBytes(list.element())))),
                        index,
                        WORD));
    }

    private static Term slot(Expr bytes, ColumnType type, Expr offset, Expr bit, Expr bitmap) {
        return type instanceof ScalarType flat
                ? Expr.of(SLOT, flat, bytes, offset, bit, bitmap)
                : nested(Expr.of(SLOT, Primitive.BINARY, bytes, offset, bit, bitmap), type);
    }

    /** The bytes that a value takes in an array, without those that it points to. */
    public static int slotBytes(ColumnType type) {
        return type instanceof Primitive primitive && primitive.bits() > 0
                ? (int) Sizes.bytesOfBits(primitive.bits())
                : Long.BYTES;
    }

    private static Expr count(Expr bytes) {
        return Expr.of(COUNT, Primitive.INT, bytes, Indexes.ZERO);
    }

    private static Expr rest(Expr bytes, Expr offset) {
        return Expr.of(REST, Primitive.BINARY, bytes, offset);
    }

    private static Expr times(Expr left, Expr right) {
        return Expr.of(Arithmetic.MULTIPLY, Primitive.INT, left, right);
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String bytes = operands.get(0).code();
        Value offset = operands.get(1);
        if (this == REST) {
            return Outcome.of(emitter.let("piece_clipped($0, 0u, vec2(u32($1), $0.y))", bytes, offset));
        }
        String word = emitter.let("unsafe_word($0, $1, $2u)", bytes, offset, slotBytes(type));
        String template =
                switch (type.register()) {
                    case BOOL -> "$0 != 0lu";
                    case INT -> "bitcast<i32>(u32($0) << $2u) >> $2u";
                    case LONG -> "bitcast<i64>($0)";
                    case FLOAT -> "u32($0)";
                    case DOUBLE -> "$0";
                    case BIG -> "unsafe_decimal(unsafe_part($1, $0))";
                    case TEXT -> "unsafe_part($1, $0)";
                };
        Outcome value = Outcome.of(emitter.let(template, word, bytes, Integer.SIZE - type.bits()));
        return this == COUNT
                ? value
                : value.invalidIf(emitter.let("unsafe_is_null($0, $1, $2)", bytes, operands.get(3), operands.get(2)));
    }
}
