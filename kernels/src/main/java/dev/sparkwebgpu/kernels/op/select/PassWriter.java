package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.ConstantPool;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the WGSL of one pass. Each invocation takes one slot, and follows the levels down to its input row. */
final class PassWriter {
    private static final String TEMPLATE = WgslLibrary.resource("select.wgsl");
    private static final int FIRST_FRAME_WORD = 2;

    private final Emitter emitter;
    private int nextAddressWord;

    private PassWriter(ConstantPool constants, List<Level> levels, int addresses) {
        nextAddressWord = FIRST_FRAME_WORD + levels.size() * Frame.WORDS;
        emitter = new Emitter(constants, nextAddressWord + addresses);
        String slot = emitter.let("$0 + index", emitter.parameter(1));
        for (int depth = levels.size() - 1; depth >= 0; depth--) {
            slot = parentSlot(levels.get(depth), FIRST_FRAME_WORD + depth * Frame.WORDS, slot);
        }
        emitter.statement("let $0 = i32($1);", Position.variable(-1), slot);
    }

    /** A pass that stores for each slot 0 if a step drops it, else the copies of a fan-out, or else 1. */
    static Pass counting(ConstantPool constants, List<Level> levels, List<Step> steps, Step.@Nullable FanOut fanOut) {
        PassWriter writer = new PassWriter(constants, levels, 1);
        Emitter emitter = writer.emitter;
        String counts = writer.nextAddress();
        String count = "scratch[" + counts + " + index]";
        for (Step step : steps) {
            Value value = writer.evaluate(step.expr());
            if (step instanceof Step.Keep) {
                emitter.statement("if (!$0) { $1 = 0u; return; }", emitter.isTrue(value), count);
            }
        }
        emitter.statement("$0 = $1;", count, fanOut == null ? "1u" : writer.size(writer.evaluate(fanOut.expr())));
        if (fanOut != null && fanOut.origin() != null) {
            emitter.statement(
                    "scratch[$0 + $1 + 1u + index] = bitcast<u32>($2);",
                    counts,
                    emitter.parameter(0),
                    emitter.value(fanOut.origin()));
        }
        return writer.finish("count");
    }

    /** A pass that stores some ints for each slot, each in a table of its own in scratch, with 0 for null. */
    static Pass measuring(ConstantPool constants, List<Level> levels, List<Expr> ints) {
        PassWriter writer = new PassWriter(constants, levels, ints.size());
        for (Expr value : ints) {
            writer.emitter.statement(
                    "scratch[$0 + index] = $1;", writer.nextAddress(), writer.size(writer.emitter.value(value)));
        }
        return writer.finish("measure");
    }

    /** A pass that writes columns, and raises the flags of some more expressions. */
    static Pass writing(
            ConstantPool constants, List<Level> levels, List<Expr> checks, List<OutputColumn> outputColumns) {
        PassWriter writer = new PassWriter(constants, levels, outputColumns.size() * OutputColumn.ADDRESSES);
        checks.forEach(writer::evaluate);
        outputColumns.forEach(writer::store);
        return writer.finish("write");
    }

    private String parentSlot(Level level, int frameWord, String slot) {
        String offsetsOrCopies = emitter.parameter(frameWord + 2);
        String parent = level.isCounted()
                ? emitter.let("segment_of($0, $1, $2)", offsetsOrCopies, emitter.parameter(frameWord + 1), slot)
                : emitter.let("$0 / $1", slot, offsetsOrCopies);
        if (level.fanOut() != Level.UNNAMED) {
            String position = emitter.let(
                    level.isCounted() ? "i32($0 - scratch[$1 + $2])" : "i32($0 - $1 * $2)",
                    slot,
                    offsetsOrCopies,
                    parent);
            String origin = level.hasOrigins() ? " + bitcast<i32>(scratch[$2 + $3 + 1u + $4])" : "";
            emitter.statement(
                    "let $0 = $1" + origin + ";",
                    Position.variable(level.fanOut()),
                    position,
                    offsetsOrCopies,
                    emitter.parameter(frameWord + 1),
                    parent);
        }
        for (int number = 0; number < level.inherited(); number++) {
            emitter.statement(
                    "let $0 = bitcast<i32>(scratch[$1 + $2u * $3 + 1u + $4]);",
                    new Inherited(level.fanOut(), number).variable(),
                    offsetsOrCopies,
                    number + 1,
                    emitter.parameter(frameWord + 1),
                    parent);
        }
        return emitter.let("$0 + $1", emitter.parameter(frameWord), parent);
    }

    private Value evaluate(Expr expr) {
        Value value = emitter.value(expr);
        if (!value.flags().equals(Emitter.NO_FLAGS)) {
            emitter.statement("raised |= $0;", value.flags());
        }
        return value;
    }

    private String size(Value count) {
        return emitter.pick(count.valid(), emitter.let("u32(max($0, 0))", count), "0u");
    }

    private void store(OutputColumn outputColumn) {
        Value value = evaluate(outputColumn.value());
        emitter.statement("output_validity($0, index, $1);", nextAddress(), value.valid());
        String values = nextAddress();
        String addresses = nextAddress();
        if (outputColumn.elements() != null) {
            emitter.statement("scratch[$0 + index] = $1;", values, size(value));
            for (int number = 0; number < outputColumn.inherited().size(); number++) {
                emitter.statement(
                        "scratch[$0 + $1u * $2 + 1u + index] = bitcast<u32>($3);",
                        values,
                        number + 1,
                        emitter.parameter(0),
                        emitter.value(outputColumn.inherited().get(number)));
            }
        } else if (outputColumn.isText()) {
            int pieces = outputColumn.countsPerRow();
            for (int index = 0; index < pieces; index++) {
                String piece = index < value.parts().size() ? value.parts().get(index) : Emitter.NO_TEXT;
                String at = emitter.let("index * $0u + $1u", pieces, index);
                emitter.statement("scratch[$0 + $1] = select(0u, $2.y, $3);", values, at, piece, value.valid());
                emitter.statement("scratch[$0 + $1] = $2.x;", addresses, at, piece);
            }
        } else if (outputColumn.type() instanceof ScalarType type) {
            emitter.statement(storeTemplate(type), values, value, type.bits());
        }
    }

    private static String storeTemplate(ScalarType type) {
        if (type instanceof FixedPoint) {
            return "output_decimal($0 + index * 4u, " + (type.register() == Register.BIG ? "$1);" : "big_of($1));");
        }
        return switch (type.bits()) {
            case Long.SIZE -> "output_long($0 + index * 2u, u64($1));";
            case Integer.SIZE -> "atomicStore(&output[$0 + index], u32($1));";
            default -> "output_bits($0, index, $2u, u32($1));";
        };
    }

    private String nextAddress() {
        return emitter.parameter(nextAddressWord++);
    }

    private Pass finish(String name) {
        List<Integer> words = emitter.parameterWords();
        String wgsl = TEMPLATE
                + "\nconst PARAMETER_VECTORS = " + Sizes.ceilDiv(words.size(), 4) + ";"
                + "\nconst TOO_LONG = " + Flag.TOO_LONG.wgsl() + ";"
                + "\n\nfn evaluate(index: u32) {\n" + emitter.body() + "}\n"
                + emitter.declarations();
        return new Pass(WgslLibrary.link(name, wgsl), words, emitter.heapBytes());
    }
}
