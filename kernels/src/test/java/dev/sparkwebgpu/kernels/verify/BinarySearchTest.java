package dev.sparkwebgpu.kernels.verify;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BinarySearchTest {
    @Test
    void noIndexPastTheEndIsTested() {
        List<Sample> rows = IntStream.range(0, 400)
                .mapToObj(pair -> new Sample(pair / 20, null, pair % 20 - 1, 0, 0, ""))
                .toList();
        Expr size = Sample.ID;
        Expr count = Loops.countBefore(size, index -> less(Sample.SMALL, Requirement.on(index, less(index, size))));

        try (GpuDevice device = GpuDevice.open(TestDevices.options())) {
            assertEquals(
                    rows.stream()
                            .map(row -> List.of(Math.min(row.id(), row.small() + 1)))
                            .toList(),
                    new Trial(device, rows).select(List.of(), count));
        }
    }
}
