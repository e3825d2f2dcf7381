package dev.sparkwebgpu.planner.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.csv.CsvReader;
import dev.sparkwebgpu.kernels.expr.function.TimeParsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.text.CsvReading;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.types.StructType;

/** Reads CSV records in kernels, for a scan or for {@code from_csv}. */
final class CsvRecords {
    // After those that kernels follow come those that concern inference, writing, or records that go to Spark's parser
    // in any case.
    private static final Set<String> KNOWN_OPTIONS = Set.of(
            "sep",
            "delimiter",
            "quote",
            "escape",
            "header",
            "comment",
            "nullValue",
            "encoding",
            "charset",
            "ignoreLeadingWhiteSpace",
            "ignoreTrailingWhiteSpace",
            "dateFormat",
            "timestampFormat",
            "timestampNTZFormat",
            "timeZone",
            "multiLine",
            "inferSchema",
            "preferDate",
            "samplingRatio",
            "enforceSchema",
            "columnPruning",
            "mode",
            "columnNameOfCorruptRecord",
            "enableDateTimeParsingFallback",
            "escapeQuotes",
            "quoteAll",
            "compression",
            "codec",
            "extension");

    // Spark's parser fails past 20,480 fields. Long before that, the table of a record's fields costs more than it
    // saves.
    private static final int MOST_FIELDS = 2048;
    private static final char ASCII_END = 0x7F;
    // No ordinary record has this text.
    private static final String NO_NULL_VALUE = "\n";

    private CsvRecords() {}

    static Optional<String> obstacle(CsvReading reading) {
        CSVOptions options = reading.parsedOptions();
        StructType fields = reading.withoutCorrupt(reading.stored());
        if (options.multiLine() || !options.charset().equals(UTF_8.name())) {
            return Optional.of("the option " + (options.multiLine() ? "multiLine" : "encoding") + " is not supported");
        }
        if (!hasPlainCharacters(options)) {
            return Optional.of(
                    "its separator, quote, escape and comment are not single ASCII characters that can be told apart");
        }
        if (!covers(fields, reading.members())) {
            return Optional.of(CsvRules.UNCOVERED_TYPE + ", or more than " + MOST_FIELDS + " fields");
        }
        if (patternsOf(options, reading.members()).values().stream()
                .anyMatch(pattern -> TimeParsing.steps(pattern).isEmpty())) {
            return Optional.of(
                    "a pattern of time is not valid, or has a rare part such as an era or a time zone's name");
        }
        return LineScans.optionObstacle(reading.options(), CSVOptions.getAllOptions(), KNOWN_OPTIONS)
                .or(() -> Optional.of(JsonRules.UNUSUAL_FIELD).filter(reason -> !JsonSchemas.hasPlainFields(fields)))
                .or(() -> JsonSchemas.fieldObstacle(reading.members()));
    }

    private static boolean hasPlainCharacters(CSVOptions options) {
        String separator = options.delimiter();
        String marks = "" + options.quote() + options.escape() + options.comment();
        return separator.length() == 1
                && separator.matches("[\\t\\x01\\x1F -~]")
                && marks.chars().allMatch(mark -> mark == 0 || (mark > ' ' && mark < ASCII_END))
                && !marks.contains(separator);
    }

    static boolean covers(StructType fields, StructType wanted) {
        return fields.size() <= MOST_FIELDS
                && Stream.of(wanted.fields())
                        .allMatch(field -> SparkTypes.scalar(field.dataType())
                                .filter(CsvReader::covers)
                                .isPresent());
    }

    /** The patterns that the user has given for the types that are read. */
    private static Map<Primitive, String> patternsOf(CSVOptions options, StructType wanted) {
        Map<Primitive, String> patterns = new EnumMap<>(Primitive.class);
        Scala.optional(options.dateFormatOption()).ifPresent(pattern -> patterns.put(Primitive.DATE, pattern));
        Scala.optional(options.timestampFormatInRead())
                .ifPresent(pattern -> patterns.put(Primitive.TIMESTAMP, pattern));
        Scala.optional(options.timestampNTZFormatInRead())
                .ifPresent(pattern -> patterns.put(Primitive.TIMESTAMP_NTZ, pattern));
        patterns.keySet().retainAll(typesOf(wanted));
        return patterns;
    }

    private static List<ScalarType> typesOf(StructType wanted) {
        return Stream.of(wanted.fields())
                .map(field -> SparkTypes.scalar(field.dataType()).orElseThrow())
                .toList();
    }

    /** Returns the {@code wanted} ones among a record's fields. */
    static Term.StructTerm read(Expr record, CSVOptions options, StructType fields, StructType wanted) {
        CsvReader.Dialect dialect = new CsvReader.Dialect(
                options.delimiter().charAt(0),
                options.quote(),
                options.escape(),
                options.ignoreLeadingWhiteSpaceInRead(),
                options.ignoreTrailingWhiteSpaceInRead(),
                requireNonNullElse(options.nullValue(), NO_NULL_VALUE));
        Map<Primitive, Expr> patterns = new EnumMap<>(Primitive.class);
        patternsOf(options, wanted)
                .forEach((type, pattern) ->
                        patterns.put(type, TimeParsing.steps(pattern).orElseThrow()));
        return new CsvReader(dialect, patterns, new WallClock(options.zoneId()))
                .read(
                        record,
                        fields.size(),
                        Stream.of(wanted.fieldNames()).map(fields::fieldIndex).toList(),
                        typesOf(wanted));
    }
}
