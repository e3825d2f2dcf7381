package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.json.JsonSchema;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Says which of Spark's types can be read from JSON and written to it. No type here may be opaque. */
final class JsonSchemas {
    private JsonSchemas() {}

    static JsonSchema of(DataType type) {
        return new JsonSchema(
                SparkTypes.carrier(type),
                type instanceof StructType struct ? List.of(struct.fieldNames()) : List.of(),
                children(type).map(JsonSchemas::of).toList());
    }

    static int depth(DataType type) {
        return children(type).mapToInt(child -> depth(child) + 1).max().orElse(0);
    }

    static long scalarCount(DataType type) {
        return parts(type).filter(part -> SparkTypes.scalar(part).isPresent()).count();
    }

    static boolean hasCoveredTypes(DataType type) {
        return !SparkTypes.hasMap(type)
                && parts(type).flatMap(part -> SparkTypes.scalar(part).stream()).allMatch(JsonSchema::covers);
    }

    /** Whether the fields of each struct have distinct names, and no default values. */
    static boolean hasPlainFields(DataType type) {
        return parts(type).allMatch(part -> !(part instanceof StructType struct) || isPlain(struct));
    }

    /** The policy {@code EXCEPTION} changes only what becomes of text that kernels leave to Spark anyway. */
    static boolean followsTimePolicy(DataType type) {
        return !TimeFormatRules.policyIs("LEGACY") || parts(type).noneMatch(DatetimeType.class::isInstance);
    }

    /** Says why the fields of a file's records cannot be read in kernels, although their types can. */
    static Optional<String> fieldObstacle(StructType fields) {
        return hasPlainFields(fields)
                ? Optional.of(JsonRules.OLD_TIME_POLICY).filter(reason -> !followsTimePolicy(fields))
                : Optional.of(JsonRules.UNUSUAL_FIELD);
    }

    static boolean keepsCorruptRecords(DataType type) {
        return type instanceof StructType struct
                && List.of(struct.fieldNames()).contains(SQLConf.get().columnNameOfCorruptRecord());
    }

    private static boolean isPlain(StructType struct) {
        return Arrays.stream(struct.fieldNames()).distinct().count() == struct.size()
                && Arrays.stream(struct.fields())
                        .allMatch(field -> field.getExistenceDefaultValue().isEmpty());
    }

    private static Stream<DataType> parts(DataType type) {
        return Stream.concat(Stream.of(type), children(type).flatMap(JsonSchemas::parts));
    }

    private static Stream<DataType> children(DataType type) {
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields()).map(StructField::dataType);
        }
        return type instanceof ArrayType array ? Stream.of(array.elementType()) : Stream.empty();
    }
}
