package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.TimeFormatting;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.expressions.CsvToStructs;
import org.apache.spark.sql.catalyst.expressions.StructsToCsv;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Functions of CSV records. */
final class CsvRules {
    // One kernel has the code for all the fields, and its compile time grows faster than its size.
    private static final int MOST_FIELDS = 64;
    // Spark's writer trims such a field, or quotes it by rules that depend on its place and on its other characters.
    private static final String UNUSUAL_FIELD = "[\\x00-\\x1F\\\\]|\\A[ #]| \\z";

    static final String UNCOVERED_TYPE = "it has a nested value, a binary value or an interval";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(StructsToCsv.class, "`to_csv`", CsvRules::write)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(
                            write -> write.options().isEmpty()
                                    && !(Boolean) SQLConf.get()
                                            .getConf(SQLConf.LEGACY_NULL_VALUE_WRITTEN_AS_QUOTED_EMPTY_STRING_CSV()),
                            JsonRules.HAS_OPTIONS)
                    .onlyIf(write -> isFlat(write.inputSchema()), UNCOVERED_TYPE)
                    .onlyIf(write -> JsonSchemas.followsTimePolicy(write.child().dataType()), JsonRules.OLD_TIME_POLICY)
                    .onlyIf(
                            write -> typesOf(write.inputSchema()).size() <= MOST_FIELDS,
                            "it has more than " + MOST_FIELDS + " fields")
                    .onlyIfItFits(),
            FunctionRule.of(CsvToStructs.class, "`from_csv`", CsvRules::read)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(read -> read.options().isEmpty(), JsonRules.HAS_OPTIONS)
                    .onlyIf(read -> CsvRecords.covers(read.schema(), read.schema()), UNCOVERED_TYPE)
                    .onlyIf(read -> JsonSchemas.hasPlainFields(read.schema()), JsonRules.UNUSUAL_FIELD)
                    .onlyIf(read -> JsonSchemas.followsTimePolicy(read.schema()), JsonRules.OLD_TIME_POLICY)
                    .onlyIf(read -> !JsonSchemas.keepsCorruptRecords(read.schema()), "it keeps corrupt records"));

    private CsvRules() {}

    private static boolean isFlat(StructType schema) {
        return typesOf(schema).stream()
                .allMatch(type -> SparkTypes.scalar(type).isPresent()
                        && !(type instanceof BinaryType || type instanceof AnsiIntervalType));
    }

    private static List<DataType> typesOf(StructType schema) {
        return Stream.of(schema.fields()).map(StructField::dataType).toList();
    }

    private static Expr write(StructsToCsv write, Call call) {
        List<DataType> types = typesOf(write.inputSchema());
        // The default patterns differ among Spark's versions.
        CSVOptions defaults =
                new CSVOptions(write.options(), true, write.timeZoneId().get());
        List<Expr> fields = IntStream.range(0, types.size())
                .mapToObj(field -> text(types.get(field), (Expr) Terms.field(call.term(0), field), write, defaults))
                .toList();
        Expr record = Indexes.ifPresent(call.operands(), Loops.joined(fields, CsvRules::quoted, Texts.of(",")));
        // The writer skips an empty line, and Spark then fails.
        return fields.size() > 1 ? record : Failure.when(Indexes.equal(Texts.byteCount(record), ZERO), record);
    }

    private static Expr text(DataType type, Expr value, StructsToCsv write, CSVOptions defaults) {

        if (type instanceof TimestampType) {
            return TimeFormatting.by(defaults.timestampFormatInWrite(), defaults.zoneId())
                    .orElseThrow()
                    .apply(value);
        }
        if (type instanceof TimestampNTZType) {
            return TimeFormatting.by(defaults.timestampNTZFormatInWrite(), ZoneOffset.UTC)
                    .orElseThrow()
                    .apply(Conversion.retyped(value, Primitive.TIMESTAMP));
        }
        return type instanceof StringType ? value : CastRules.text(type, value, write, false);
    }

    private static Expr quoted(Expr field) {
        Expr needsQuotes = Expr.test(
                Logic.OR,
                Indexes.equal(Texts.byteCount(field), ZERO),
                Texts.contains(field, ","),
                Texts.contains(field, "\""));
        Expr inQuotes = Texts.concat(Texts.of("\""), Texts.replace(field, "\"", "\\\""), Texts.of("\""));
        Expr written =
                Expr.of(Conditional.COALESCE, Primitive.STRING, ifElse(needsQuotes, inQuotes, field), Texts.EMPTY);
        return Doubt.unless(
                Expr.test(Logic.NOT, RegexRules.finds(Texts.decoded(field), UNUSUAL_FIELD)),
                Flag.UNUSUAL_CHARACTER,
                written);
    }

    private static Term read(CsvToStructs read, Call call) {
        CSVOptions defaults =
                new CSVOptions(read.options(), true, read.timeZoneId().get());
        return CsvRecords.read(call.scalar(0), defaults, read.schema(), (StructType) read.dataType());
    }
}
