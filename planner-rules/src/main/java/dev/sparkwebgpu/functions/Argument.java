package dev.sparkwebgpu.functions;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.types.DataType;

/** An argument of one of our SQL functions, which raises the errors about its value. */
public record Argument(String function, String name) implements Serializable {
    // Clients look a condition up in Spark's own list. This is the one for a bad argument whose text is free.
    private static final String CONDITION = "INVALID_PARAMETER_VALUE.PATTERN";

    /** For a fault that the data shows. */
    public SparkRuntimeException invalid(String cause) {
        return new SparkRuntimeException(CONDITION, Scala.map(parameters(cause)), null, new QueryContext[0], "");
    }

    public SparkRuntimeException wrongType(String expected, DataType type) {
        return invalid("expects " + expected + ", but has the type \"" + type.sql() + "\"");
    }

    /** Throws for a fault that analysis shows. The result is only there to be thrown in turn, to end a path. */
    public RuntimeException reject(String cause) {
        return raise(CONDITION, parameters(cause));
    }

    public static RuntimeException raise(String condition, Map<String, String> parameters) {
        // To Java it is a checked exception, which a Scala function cannot declare.
        return org.apache.commons.lang3.exception.ExceptionUtils.rethrow(
                new AnalysisException(condition, Scala.map(parameters)));
    }

    private Map<String, String> parameters(String cause) {
        return Map.of("parameter", "`" + name + "`", "functionName", "`" + function + "`", "value", cause);
    }
}
