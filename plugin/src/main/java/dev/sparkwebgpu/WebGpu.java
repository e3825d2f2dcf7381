package dev.sparkwebgpu;

import dev.sparkwebgpu.functions.kernel.KernelTableFunction;
import dev.sparkwebgpu.functions.matrix.TransposeMatrix;
import dev.sparkwebgpu.functions.table.TableFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.functions;

/**
 * The plugin's SQL functions, for Java and Scala. They need a session that has {@code WebGpuPlugin}. Over Spark
 * Connect, call {@code transpose_matrix} and {@code webgpu_kernel} from SQL instead.
 */
public final class WebGpu {
    private WebGpu() {}

    /** Reorders the axes of a flat row-major array: axis {@code i} of the result is axis {@code perm[i]}. */
    public static Column tensorTranspose(Column values, int[] shape, int[] perm) {
        return functions.call_function("tensor_transpose", values, functions.lit(shape), functions.lit(perm));
    }

    /** Reorders the axes of nested arrays: axis {@code i} of the result is axis {@code perm[i]}. */
    public static Column tensorTranspose(Column nested, int[] perm) {
        return functions.call_function("tensor_transpose", nested, functions.lit(perm));
    }

    /**
     * Takes the elements of nested arrays from {@code a} where the condition is true or at least 1, else from {@code b}.
     * A condition of lower rank covers the leading dimensions.
     */
    public static Column tensorWhere(Column condition, Column a, Column b) {
        return functions.call_function("tensor_where", condition, a, b);
    }

    /** As {@link #tensorWhere(Column, Column, Column)}, for flat row-major arrays of this shape. */
    public static Column tensorWhere(Column condition, Column a, Column b, int[] shape) {
        return functions.call_function("tensor_where", condition, a, b, functions.lit(shape));
    }

    /**
     * Transposes a matrix that is held as rows of an integer index and an array. Row {@code j} of the result has the
     * index {@code j}, and holds element {@code j} of every row, in the order of their index.
     */
    public static Dataset<Row> transposeMatrix(Dataset<?> matrix, String indexColumn, String valuesColumn) {
        return call(new TransposeMatrix(), matrix, indexColumn, valuesColumn);
    }

    /**
     * Runs a WGSL compute kernel on the rows of a table. Its storage buffers are named after the columns that it reads
     * and writes.
     *
     * @param outputSchema such as {@code "id BIGINT, score FLOAT"}. A column that the kernel does not write is copied
     */
    public static Dataset<Row> kernel(Dataset<?> table, String wgsl, String outputSchema) {
        return call(new KernelTableFunction(), table, wgsl, outputSchema);
    }

    private static Dataset<Row> call(TableFunction function, Dataset<?> table, String first, String second) {
        if (!SparkSession.class.isInstance(table.sparkSession())) {
            throw new UnsupportedOperationException("Over Spark Connect, call " + function.name() + " from SQL.");
        }
        SparkSession session = (SparkSession) table.sparkSession();
        // Compare only the bare name, because Spark's versions qualify a function's name differently.
        if (!session.sessionState()
                .tableFunctionRegistry()
                .listFunction()
                .exists(known -> known.funcName().equals(function.name()))) {
            throw new IllegalStateException(
                    function.name() + " needs --conf spark.plugins=dev.sparkwebgpu.WebGpuPlugin.");
        }
        LogicalPlan plan =
                session.withActive(() -> function.analyze(table.queryExecution().commandExecuted(), first, second));
        return org.apache.spark.sql.classic.Dataset.ofRows(session, plan);
    }
}
