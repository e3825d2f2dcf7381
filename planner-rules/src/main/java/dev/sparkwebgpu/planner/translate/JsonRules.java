package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.kernels.expr.json.JsonPath;
import dev.sparkwebgpu.kernels.expr.json.JsonReader;
import dev.sparkwebgpu.kernels.expr.json.JsonSchema;
import dev.sparkwebgpu.kernels.expr.json.JsonWriter;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.text.ParsedLine;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions that read and write JSON. */
final class JsonRules {
    // One kernel has the code for all the fields, and its compile time grows faster than its size.
    private static final int MOST_WRITTEN_FIELDS = 64;
    static final String HAS_OPTIONS = "it has options";
    private static final String UNCOVERED_TYPE = "it has a map, a binary value or an interval";
    static final String UNUSUAL_FIELD = "a field has a default value, or the name of another";
    static final String OLD_TIME_POLICY = "it has a date or a timestamp under the time parser policy `LEGACY`";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(
                            GetJsonObject.class,
                            "`get_json_object`",
                            (get, call) -> JsonPaths.select(call.scalar(0), get.path()))
                    .taking(get -> List.of(get.json()))
                    .onlyIf(get -> get.path() instanceof Literal, "the path is not a literal")
                    .onlyIf(
                            get -> JsonPaths.isCovered(get.path()),
                            "the path has more than one wildcard, a wildcard for a name, or an index beyond a long"),
            FunctionRule.of(JsonTupleField.class, "`json_tuple`", JsonRules::tupleField)
                    .taking(field -> List.of(field.document())),
            FunctionRule.of(
                    Forms.JSON_ARRAY_LENGTH,
                    "`json_array_length`",
                    (length, call) -> JsonPath.ROOT.sizeIn(call.scalar(0))),
            FunctionRule.of(
                            Forms.JSON_OBJECT_KEYS,
                            "`json_object_keys`",
                            (keys, call) -> JsonPath.ROOT.keysIn(call.scalar(0)))
                    .over(Operands.TRANSPARENT),
            FunctionRule.of(
                            JsonToStructs.class,
                            "`from_json`",
                            (read, call) -> new JsonReader(new WallClock(read.zoneId()))
                                    .read(call.scalar(0), JsonSchemas.of(read.dataType())))
                    .over(Operands.TRANSPARENT)
                    .onlyIf(read -> read.options().isEmpty(), HAS_OPTIONS)
                    .onlyIf(read -> JsonSchemas.hasCoveredTypes(read.dataType()), UNCOVERED_TYPE)
                    .onlyIf(read -> JsonSchemas.hasPlainFields(read.dataType()), UNUSUAL_FIELD)
                    .onlyIf(read -> JsonSchemas.followsTimePolicy(read.dataType()), OLD_TIME_POLICY)
                    .onlyIf(read -> !JsonSchemas.keepsCorruptRecords(read.dataType()), "it keeps corrupt records")
                    .onlyIf(
                            read -> JsonSchemas.depth(read.dataType()) <= JsonSchema.MOST_DEPTH,
                            "the schema is nested more than " + JsonSchema.MOST_DEPTH + " deep"),
            FunctionRule.of(ParsedLine.class, "", LineScans::rowsOf).over(Operands.TRANSPARENT),
            FunctionRule.of(Forms.TO_JSON, "`to_json`", JsonRules::write)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(write -> Forms.jsonWrite(write).options().isEmpty(), HAS_OPTIONS)
                    .onlyIf(write -> JsonSchemas.hasCoveredTypes(writtenType(write)), UNCOVERED_TYPE)
                    .onlyIf(write -> JsonSchemas.hasPlainFields(writtenType(write)), UNUSUAL_FIELD)
                    .onlyIf(write -> JsonSchemas.followsTimePolicy(writtenType(write)), OLD_TIME_POLICY)
                    .onlyIf(
                            write -> JsonSchemas.scalarCount(writtenType(write)) <= MOST_WRITTEN_FIELDS,
                            "it has more than " + MOST_WRITTEN_FIELDS + " fields"));

    private JsonRules() {}

    /** Says why {@code json_tuple} cannot be translated, whatever its document is made of. */
    static Optional<String> tupleObstacle(JsonTuple tuple) {
        Optional<String> collated = Scala.list(tuple.children()).stream()
                .map(Expression::dataType)
                .filter(SparkTypes::isOpaque)
                .findFirst()
                .map(type -> "the type " + type.catalogString() + " is not supported here");
        boolean hasLiteralNames = Scala.list(tuple.children()).stream().skip(1).allMatch(Literal.class::isInstance);
        return collated.or(() -> hasLiteralNames ? Optional.empty() : Optional.of("a field's name is not a literal"))
                .map(reason -> tuple.prettyName() + ": " + reason);
    }

    private static Expr tupleField(JsonTupleField field, Call call) {
        return Literals.valueOf(field.name(), UTF8String.class)
                .map(name -> JsonPath.ROOT.member(name.toString()).textIn(call.scalar(0)))
                .orElseGet(() -> JsonPaths.nothingIn(call.scalar(0)));
    }

    private static Expr write(Expression write, Call call) {
        JsonWrite writer = Forms.jsonWrite(write);
        // The default patterns differ among Spark's versions.
        JSONOptions defaults = new JSONOptions(writer.options(), writer.zone(), "");
        return new JsonWriter(
                        !defaults.ignoreNullFields(),
                        defaults.zoneId(),
                        defaults.timestampFormatInWrite(),
                        defaults.timestampNTZFormatInWrite())
                .write(call.term(0), JsonSchemas.of(writtenType(write)));
    }

    private static DataType writtenType(Expression write) {
        return Forms.jsonWrite(write).type();
    }
}
