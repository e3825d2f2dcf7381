package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The bytes of Spark's {@code UnsafeRow} that has the operands as its fields. */
public enum UnsafeRowEncoding implements Operation {
    BYTES;

    private static final int BIG_BYTES = 16;
    private static final int USUAL_TEXT_BYTES = 24;

    @Override
    public int heapBytes(List<Expr> arguments) {
        return fixedBytes(arguments.size())
                + USUAL_TEXT_BYTES
                        * (int) arguments.stream()
                                .filter(field -> varies(field.type().register()))
                                .count();
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int codeSize() {
        return 30;
    }

    private static int fixedBytes(int fields) {
        return Long.BYTES * ((int) Sizes.ceilDiv(fields, Long.SIZE) + fields);
    }

    private static boolean varies(Register register) {
        return register == Register.TEXT || register == Register.BIG;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> fields = emitter.values(call.arguments());
        List<String> slots = new ArrayList<>();
        String end = emitter.let("$0u", fixedBytes(fields.size()));
        for (Value field : fields) {
            slots.add(slot(emitter, field, end));
            if (varies(field.register())) {
                end = emitter.let(
                        field.register() == Register.BIG ? "$0 + " + BIG_BYTES + "u" : "$0 + row_padded($1)",
                        end,
                        size(emitter, field));
            }
        }
        String rowBytes = end;
        String piece = emitter.variable(Emitter.NO_TEXT);
        emitter.block("if (heap_reserve(" + rowBytes + "))", () -> {
            emitter.statement("$0 = heap_piece(heap_cursor, heap_cursor + $1);", piece, rowBytes);
            for (int first = 0; first < fields.size(); first += Long.SIZE) {
                emitter.statement(
                        "row_append($0, $1);",
                        nullBits(emitter, fields, first),
                        nullBits(emitter, fields, first + Integer.SIZE));
            }
            slots.forEach(slot -> emitter.statement("row_append($0);", slot));
            fields.stream()
                    .filter(field -> varies(field.register()))
                    .forEach(field -> emitter.statement(
                            field.register() == Register.BIG ? "row_append_big($0, $1);" : "row_append_text($0, $1);",
                            field,
                            size(emitter, field)));
        });
        return new Value(
                call.type(),
                List.of(piece),
                Emitter.TRUE,
                emitter.union(fields.stream().map(Value::flags).toList()));
    }

    private static String nullBits(Emitter emitter, List<Value> fields, int first) {
        return emitter.union(IntStream.range(first, Math.min(first + Integer.SIZE, fields.size()))
                .mapToObj(field -> emitter.pick(fields.get(field).valid(), "0u", (1L << (field - first)) + "u"))
                .toList());
    }

    private static String size(Emitter emitter, Value field) {
        return emitter.pick(
                field.valid(),
                emitter.let(field.register() == Register.BIG ? "big_byte_count($0)" : "$0.size", field),
                "0u");
    }

    /** The two words of a field's slot, as arguments. {@code offset} is where a value of no fixed size would start. */
    private static String slot(Emitter emitter, Value field, String offset) {
        UnaryOperator<String> unlessNull = template -> emitter.pick(field.valid(), emitter.let(template, field), "0u");
        return switch (field.register()) {
            case BOOL, FLOAT -> unlessNull.apply("u32($0)") + ", 0u";
            case INT ->
                unlessNull.apply("bitcast<u32>($0) & " + ((1L << field.type().bits()) - 1) + "u") + ", 0u";
            case LONG, DOUBLE ->
                unlessNull.apply("u32(bitcast<u64>($0))") + ", " + unlessNull.apply("u32(bitcast<u64>($0) >> 32u)");
            case BIG -> size(emitter, field) + ", " + offset;
            case TEXT -> size(emitter, field) + ", " + emitter.pick(field.valid(), offset, "0u");
        };
    }
}
