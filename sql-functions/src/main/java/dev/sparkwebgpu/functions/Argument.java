package dev.sparkwebgpu.functions;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.types.DataType;

/** An argument of one of the plugin's SQL functions. Creates the errors that name the argument. */
public record Argument(String function, String name) implements Serializable {
    // Clients look an error condition up in Spark's own list. This condition reports a bad argument with free text.
    private static final String CONDITION = "INVALID_PARAMETER_VALUE.PATTERN";

    /** Returns the error for a fault that is found in the data, at run time. */
    public SparkRuntimeException invalid(String cause) {
        return new SparkRuntimeException(CONDITION, Scala.map(parameters(cause)), null, new QueryContext[0], "");
    }

    public SparkRuntimeException wrongType(String expected, DataType type) {
        return invalid("expects " + expected + ", but has the type \"" + type.sql() + "\"");
    }

    /** Throws an analysis error. Never returns: the return type lets a caller write {@code throw reject(...)}. */
    public RuntimeException reject(String cause) {
        return raise(CONDITION, parameters(cause));
    }

    public static RuntimeException raise(String condition, Map<String, String> parameters) {
        // AnalysisException is a checked exception in Java, and a Scala function cannot declare one.
        return org.apache.commons.lang3.exception.ExceptionUtils.rethrow(
                new AnalysisException(condition, Scala.map(parameters)));
    }

    private Map<String, String> parameters(String cause) {
        return Map.of("parameter", "`" + name + "`", "functionName", "`" + function + "`", "value", cause);
    }
}
