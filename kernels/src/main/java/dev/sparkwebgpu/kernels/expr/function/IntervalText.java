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
import java.text.DecimalFormatSymbols;
import java.util.List;

/** SQL's casts between text and the type of interval that has the fields from {@code first} to {@code last}. */
public record IntervalText(IntervalField first, IntervalField last) {
    private static final Expr PREFIX = Texts.of("INTERVAL '");
    private static final String LONGEST_FIELDS = "-106751991 04:00:54.775808";

    public Expr format(Expr interval) {
        Expr fields = Expr.of(new Format(first, last), Primitive.STRING, Conversion.toLong(interval));
        return Expr.of(Strings.CONCAT, Primitive.STRING, PREFIX, fields, suffix());
    }

    /** Reads the usual spellings, and doubts all other text. */
    public Expr parse(Expr text, ScalarType type, ErrorMode mode) {
        return new Expr(new Parse(first, last), type, mode, List.of(text, PREFIX, suffix()));
    }

    private Expr suffix() {
        return Texts.of("' " + (first == last ? first : first + " TO " + last));
    }

    private record Format(IntervalField first, IntervalField last) implements StrictOperation {
        @Override
        public int heapBytes(List<Expr> arguments) {
            return LONGEST_FIELDS.length();
        }

        @Override
        public int codeSize() {
            return 30;
        }

        @Override
        public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
            // Spark writes hours and minutes in the digits of the executor's locale.
            boolean hasOtherDigits = DecimalFormatSymbols.getInstance().getZeroDigit() != '0';
            return Outcome.of(emitter.let(
                            "interval_text($0, $1, $2, $3u)",
                            operands.get(0),
                            first.wgsl(),
                            last.wgsl(),
                            LONGEST_FIELDS.length()))
                    .doubtIf(Flag.UNUSUAL_CHARACTER, hasOtherDigits ? Emitter.TRUE : Emitter.FALSE);
        }
    }

    private record Parse(IntervalField first, IntervalField last) implements StrictOperation {
        @Override
        public int codeSize() {
            return 60;
        }

        @Override
        public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
            String parsed = emitter.let(
                    "parse_interval($0, $1, $2, $3, $4)",
                    operands.get(0),
                    operands.get(1),
                    operands.get(2),
                    first.wgsl(),
                    last.wgsl());
            return Outcome.of(emitter.let(type == Primitive.MONTHS ? "i32($0.value)" : "$0.value", parsed))
                    .doubtIf(Flag.UNUSUAL_SPELLING, emitter.let("!$0.known", parsed));
        }
    }
}
