package dev.sparkwebgpu.kernels.expr.csv;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Tables;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the terms of a CSV record. The witness doubts every record that is not ordinary, which library/csv.wgsl defines.
 *
 * @param patterns the table of steps for each type of time that has a pattern
 * @param clock the time zone of a timestamp that has no offset
 */
@SuppressWarnings("EnumOrdinal") // The kernel numbers kinds in the same order.
public record CsvReader(Dialect dialect, Map<Primitive, Expr> patterns, WallClock clock) {
    private static final List<Primitive> TIMES = List.of(Primitive.DATE, Primitive.TIMESTAMP, Primitive.TIMESTAMP_NTZ);
    private static final int FIELD_WORDS = 7;
    private static final int VALUE_BYTES = 5 * Integer.BYTES;
    private static final WgslFunction IS_ORDINARY =
            WgslFunction.of("true").doubtIf(Flag.UNUSUAL_DOCUMENT, "u32($0) == CSV_UNUSUAL");
    private static final WgslFunction IS_IN_UTC = WgslFunction.of("csv_value($0, $1).state == CSV_IN_UTC");

    /** The characters are ASCII. NUL stands for none, since no ordinary record has one. */
    public record Dialect(
            char separator, char quote, char escape, boolean trimsStart, boolean trimsEnd, String nullValue) {}

    // In the order of their numbers in library/csv.wgsl.
    private enum Kind {
        SKIPPED,
        STRING,
        BOOLEAN,
        INTEGER,
        FLOATING,
        DECIMAL,
        DATE,
        TIMESTAMP,
        PATTERN
    }

    /** Its size is counted at each use, so it counts only a share. Otherwise fields would be spread over kernels that each scan again. */
    private record Scan(int usedKinds, int values) implements StrictOperation {
        @Override
        public int heapBytes(List<Expr> arguments) {
            return (values + 1) * VALUE_BYTES;
        }

        @Override
        public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
            return Outcome.of(emitter.let(
                    "i32(csv_record($0, $1, $2, array($3, $4, $5), $6u))",
                    Stream.of(
                                    Stream.of(operands.get(0)),
                                    operands.stream().skip(1).map(Value::code),
                                    Stream.of(usedKinds))
                            .flatMap(some -> some)
                            .toArray()));
        }
    }

    private enum Load implements StrictOperation {
        VALUE;

        @Override
        public int pieces(List<Expr> arguments) {
            return 1;
        }

        @Override
        public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
            String value = emitter.let("csv_value($0, $1)", operands.get(0), operands.get(1));
            String template =
                    switch (type.register()) {
                        case BOOL -> "$0.x != 0u";
                        case INT -> "bitcast<i32>($0.x)";
                        case FLOAT -> "$0.x";
                        case LONG -> "i64_of($0.x, $0.y)";
                        case DOUBLE -> "u64_of($0.x, $0.y)";
                        case BIG -> "big_of_words($0.x, $0.y, $0.z, $0.w)";
                        case TEXT -> "$0.xy";
                    };
            return Outcome.of(emitter.let(template, emitter.let("$0.words", value)))
                    .invalidIf(emitter.let("$0.state == CSV_NULL", value));
        }
    }

    public static boolean covers(ScalarType type) {
        return type != Primitive.BINARY && type != Primitive.MONTHS && type != Primitive.MICROSECONDS;
    }

    /** Reads a record of so many fields. {@code wanted} has the number of the field for each of {@code types}. */
    public Term.StructTerm read(Expr text, int fields, List<Integer> wanted, List<ScalarType> types) {
        List<Integer> words = new ArrayList<>(List.of(
                (int) dialect.separator,
                (int) dialect.quote,
                (int) dialect.escape,
                dialect.trimsStart ? 1 : 0,
                dialect.trimsEnd ? 1 : 0,
                fields,
                wanted.size()));
        for (int field = 0; field < fields; field++) {
            int value = wanted.indexOf(field);
            List<Integer> entry = value < 0 ? List.of() : entry(value, types.get(value));
            words.addAll(entry);
            words.addAll(Collections.nCopies(FIELD_WORDS - entry.size(), 0));
        }
        List<Expr> operands = new ArrayList<>(List.of(text, Tables.constant(words), Texts.of(dialect.nullValue)));
        TIMES.forEach(type -> operands.add(patterns.getOrDefault(type, Texts.EMPTY)));
        int usedKinds =
                types.stream().mapToInt(type -> 1 << kindOf(type).ordinal()).reduce(0, (some, more) -> some | more);
        Expr record = new Expr(new Scan(usedKinds, wanted.size()), Primitive.INT, ErrorMode.LEGACY, operands);
        return new Term.StructTerm(
                new StructOf(List.copyOf(types)),
                Expr.test(IS_ORDINARY, record),
                IntStream.range(0, types.size())
                        .mapToObj(value -> value(record, Constant.ofInt(value), types.get(value)))
                        .toList());
    }

    private List<Integer> entry(int value, ScalarType type) {
        List<Integer> details = type instanceof FixedPoint decimal
                ? Tables.decimal(decimal)
                : List.of(TIMES.contains(type) ? TIMES.indexOf(type) : type.bits());
        return Stream.concat(Stream.of(kindOf(type).ordinal(), value), details.stream())
                .toList();
    }

    private Kind kindOf(ScalarType type) {
        if (!(type instanceof Primitive primitive)) {
            return Kind.DECIMAL;
        }
        return patterns.containsKey(primitive)
                ? Kind.PATTERN
                : switch (primitive) {
                    case STRING -> Kind.STRING;
                    case BOOLEAN -> Kind.BOOLEAN;
                    case BYTE, SHORT, INT, LONG -> Kind.INTEGER;
                    case FLOAT, DOUBLE -> Kind.FLOATING;
                    case DATE -> Kind.DATE;
                    case TIMESTAMP, TIMESTAMP_NTZ -> Kind.TIMESTAMP;
                    case BINARY, MONTHS, MICROSECONDS ->
                        throw new IllegalArgumentException("No kernel reads " + type + " from CSV");
                };
    }

    private Term value(Expr record, Expr number, ScalarType type) {
        if (type != Primitive.TIMESTAMP) {
            return Expr.of(Load.VALUE, type, record, number);
        }
        Expr reading = Expr.of(Load.VALUE, Primitive.TIMESTAMP_NTZ, record, number);
        return Terms.ifElse(
                Expr.test(IS_IN_UTC, record, number),
                Conversion.retyped(reading, Primitive.TIMESTAMP),
                clock.instant(reading));
    }
}
