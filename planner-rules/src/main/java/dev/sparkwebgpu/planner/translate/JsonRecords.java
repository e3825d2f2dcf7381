package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.kernels.expr.json.JsonReader;
import dev.sparkwebgpu.kernels.expr.json.JsonSchema;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.text.JsonReading;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.StructType;

/** Reads the lines of JSON files in kernels. */
final class JsonRecords {
    // These concern inference, writing, or documents that kernels leave to Spark's parser in any case.
    private static final Set<String> HARMLESS_OPTIONS = Set.of(
            "allowBackslashEscapingAnyCharacter",
            "allowComments",
            "allowNumericLeadingZeros",
            "allowSingleQuotes",
            "allowUnquotedControlChars",
            "allowUnquotedFieldNames",
            "columnNameOfCorruptRecord",
            "compression",
            "dropFieldIfAllNull",
            "ignoreNullFields",
            "inferTimestamp",
            "lineSep",
            "mode",
            "multiLine",
            "prefersDecimal",
            "primitivesAsString",
            "samplingRatio",
            "timeZone");

    private JsonRecords() {}

    static Optional<String> obstacle(JsonReading reading) {
        StructType members = reading.members();
        if (reading.parsedOptions().multiLine()) {
            return Optional.of("the option multiLine is not supported");
        }
        if ((members.nonEmpty() && SparkTypes.isOpaque(members))
                || !JsonSchemas.hasCoveredTypes(members)
                || JsonSchemas.depth(members) > JsonSchema.MOST_DEPTH) {
            return Optional.of("the type " + members.catalogString() + " is not supported here");
        }
        return LineScans.optionObstacle(reading.options(), JSONOptions.getAllOptions(), HARMLESS_OPTIONS)
                .or(() -> JsonSchemas.fieldObstacle(members));
    }

    static Term.StructTerm read(Expr line, JsonReading reading) {
        return new JsonReader(new WallClock(reading.parsedOptions().zoneId()))
                .readLine(line, JsonSchemas.of(reading.members()));
    }
}
