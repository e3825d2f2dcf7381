package dev.sparkwebgpu.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Kernel;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** What the tests of the tensor functions share. */
final class Tensors {
    private Tensors() {}

    /** Defines the view {@code t}, whose rows the optimizer cannot see and whose arrays come packed. */
    static void view(Session session, String columns, List<Row> rows) {
        StructType schema = StructType.fromDDL(columns);
        Dataset<Row> local = session.spark().createDataFrame(rows, schema);
        session.spark().createDataFrame(local.javaRDD().coalesce(1), schema).createOrReplaceTempView("t");
    }

    /** Asserts that the CPU and the GPU both give these rows, which hold only ints, lists and nulls. */
    static void assertGives(Session session, String sql, List<List<Object>> expected) {
        List<String> actual = session.compare(sql).assertAllOnGpu().rows();
        assertEquals(expected.size(), actual.size());
        for (int row = 0; row < expected.size(); row++) {
            String values = expected.get(row).toString();
            assertEquals(
                    "(" + values.substring(1, values.length() - 1) + ")", actual.get(row), "Row " + row + " of " + sql);
        }
    }

    /** The transposing kernels that ran during some work. */
    static Set<String> transposersIn(Session session, Runnable work) {
        GpuDevice device =
                Devices.get(Settings.of(session.spark().sessionState().conf()).deviceOptions());
        Map<Kernel, Long> before =
                device.cachedKernels().stream().collect(Collectors.toMap(kernel -> kernel, Kernel::dispatches));
        work.run();
        return device.cachedKernels().stream()
                .filter(kernel -> kernel.dispatches() > before.getOrDefault(kernel, 0L))
                .map(Kernel::name)
                .filter(name -> name.startsWith("transpose_"))
                .collect(Collectors.toSet());
    }

    /** Odd sizes and ones, with at least this many elements. */
    static List<Integer> randomShape(int rank, int leastElements, Random random) {
        List<Integer> shape = new ArrayList<>(Collections.nCopies(rank, 1));
        do {
            int axis = random.nextInt(rank);
            shape.set(axis, shape.get(axis) + 2);
        } while (shape.stream().reduce(1, Math::multiplyExact) < leastElements);
        return shape;
    }
}
