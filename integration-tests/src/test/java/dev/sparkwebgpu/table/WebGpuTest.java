package dev.sparkwebgpu.table;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.WebGpu;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The helpers for the tensor functions. The other two are tested with their functions. */
class WebGpuTest {
    @Test
    void callsTheTensorFunctions() {
        try (Session session = new Session()) {
            Dataset<Row> input = session.spark().sql("""
                    SELECT id > 0 AS pick, sequence(id, id + 5) AS flat, array_repeat(-id, 6) AS other,
                      array(array(id, 2L), array(3L, 4L)) AS nested, array(array(0L, 0L), array(0L, id)) AS zeros
                    FROM range(1, 2)""");
            int[] shape = {2, 3};
            int[] swap = {1, 0};
            Result result = session.query(() -> input.select(
                    WebGpu.tensorTranspose(col("flat"), shape, swap),
                    WebGpu.tensorTranspose(col("nested"), swap),
                    WebGpu.tensorWhere(col("zeros"), col("zeros"), col("nested")),
                    WebGpu.tensorWhere(col("pick"), col("other"), col("flat"), shape)));
            assertEquals(
                    List.of("([1, 4, 2, 5, 3, 6], [[1, 3], [2, 4]], [[1, 2], [3, 1]], [-1, -1, -1, -1, -1, -1])"),
                    result.rows(),
                    result.message());
        }
    }
}
