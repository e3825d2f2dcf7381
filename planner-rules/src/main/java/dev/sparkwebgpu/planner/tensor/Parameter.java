package dev.sparkwebgpu.planner.tensor;

import dev.sparkwebgpu.planner.Scala;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.types.DataType;

/** A parameter of a function, which raises the errors about its argument. */
record Parameter(String function, String name) {
    // Clients look a condition up in Spark's own list. This is the one for a bad argument whose text is free.
    private static final String CONDITION = "INVALID_PARAMETER_VALUE.PATTERN";

    SparkRuntimeException invalid(String cause) {
        var parameters = Map.of("parameter", "`" + name + "`", "functionName", "`" + function + "`", "value", cause);
        return new SparkRuntimeException(CONDITION, Scala.map(parameters), null, new QueryContext[0], "");
    }

    SparkRuntimeException wrongType(String expected, DataType type) {
        return invalid("expects " + expected + ", but has the type \"" + type.sql() + "\"");
    }
}
