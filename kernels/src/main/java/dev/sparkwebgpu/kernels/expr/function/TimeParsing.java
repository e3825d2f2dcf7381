package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.ZoneTable;
import java.util.List;
import java.util.Optional;

/** Reads a timestamp by a pattern. The operands are the text and a table of {@link TimeStep}s. */
public enum TimeParsing implements StrictOperation {
    /** The wall clock's reading, whatever offset the text has. */
    READING("$0.reading"),
    /** The instant. Text without an offset is in UTC. */
    IN_UTC("$0.reading - $0.offset"),
    /** The instant. Text without an offset is in the zone of a third operand, a {@link ZoneTable}. */
    IN_ZONE("parsed_instant($0, $1)");

    private final String result;

    TimeParsing(String result) {
        this.result = result;
    }

    /** The table of a pattern's steps, if a kernel can follow the pattern. */
    public static Optional<Expr> steps(String pattern) {
        return TimeParserSteps.table(pattern);
    }

    public static Expr reading(Expr text, Expr steps, ErrorMode mode) {
        return new Expr(READING, Primitive.TIMESTAMP_NTZ, mode, List.of(text, steps));
    }

    public static Expr instant(Expr text, Expr steps, ErrorMode mode, WallClock clock) {
        return clock.isUtc()
                ? new Expr(IN_UTC, Primitive.TIMESTAMP, mode, List.of(text, steps))
                : new Expr(IN_ZONE, Primitive.TIMESTAMP, mode, List.of(text, steps, ZoneTable.of(clock.zone())));
    }

    /** A year that no timestamp has is an error even where other bad text gives null. */
    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return true;
    }

    @Override
    public int codeSize() {
        return 90;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String parsed = emitter.let(
                "time_by_steps($0, $1)", operands.get(0), operands.get(1).code());
        return Outcome.of(emitter.let(result, parsed, operands.get(operands.size() - 1)))
                .invalidIf(emitter.let("!$0.valid", parsed))
                .doubtIf(Flag.UNUSUAL_SPELLING, emitter.let("$0.unusual", parsed));
    }
}
