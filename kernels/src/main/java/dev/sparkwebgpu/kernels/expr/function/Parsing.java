package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Reads text as SQL's casts and formats do. Text that is no value of the type is invalid. */
public enum Parsing implements StrictOperation {
    BOOLEAN,
    INTEGER,
    /** An integer that may have a fraction, which is dropped. */
    WHOLE_PART,
    DECIMAL,
    DATE,
    /** A timestamp without a time zone. A zone in the text must be valid, and is ignored. */
    READING,
    /** Like {@link #READING}, for a timestamp with a time zone, which may also be given as a time of today. */
    ZONED_READING,
    /** The offset from UTC at the end of a timestamp, in microseconds. It is invalid if the text has none. */
    OFFSET;

    @Override
    public int codeSize() {
        // An offset shares the code of its reading.
        return this == OFFSET ? 1 : this == READING || this == ZONED_READING ? 100 : 60;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value text = operands.get(0);
        return switch (this) {
            case BOOLEAN -> {
                String parsed = emitter.let("parse_boolean($0)", text);
                yield Outcome.of(emitter.let("$0.value", parsed)).invalidIf(emitter.let("!$0.valid", parsed));
            }
            case INTEGER, WHOLE_PART -> {
                String parsed = emitter.let("parse_integer($0, $1)", text, this == WHOLE_PART);
                Outcome narrowed =
                        new IntegerMath(emitter, type).narrow(emitter.let("$0.value", parsed), Register.LONG);
                yield Outcome.of(narrowed.code())
                        .invalidIf(emitter.let("!$0.valid || $1", parsed, narrowed.overflow()));
            }
            case DECIMAL -> {
                int scale = ((FixedPoint) type).scale();
                String parsed = emitter.let("parse_decimal($0, $1)", text, scale);
                DecimalMath.Exact rounded =
                        new DecimalMath.Exact(emitter.let("$0.unscaled", parsed), DecimalMath.MOST_DIGITS + 1, scale);
                yield checked(emitter, parsed, new DecimalMath(emitter).fit(rounded, type));
            }

            case DATE -> {
                String parsed = emitter.let("parse_date($0)", text);
                yield checked(emitter, parsed, Outcome.of(emitter.let("$0.days", parsed)));
            }
            case READING, ZONED_READING -> {
                String parsed = emitter.let("parse_timestamp($0)", text);
                yield Outcome.of(emitter.let("$0.micros", parsed))
                        .invalidIf(emitter.let("!$0.valid", parsed))
                        .doubtIf(
                                Flag.UNUSUAL_SPELLING,
                                emitter.let(this == READING ? "$0.unusual" : "$0.unusual || $0.is_time_alone", parsed));
            }
            case OFFSET -> {
                String parsed = emitter.let("parse_timestamp($0)", text);
                yield Outcome.of(emitter.let("$0.offset_micros", parsed))
                        .invalidIf(emitter.let("!$0.has_offset", parsed));
            }
        };
    }

    private static Outcome checked(Emitter emitter, String parsed, Outcome outcome) {
        return outcome.invalidIf(emitter.let("!$0.valid || $1", parsed, outcome.invalid()))
                .doubtIf(Flag.UNUSUAL_SPELLING, emitter.let("$0.unusual", parsed));
    }
}
