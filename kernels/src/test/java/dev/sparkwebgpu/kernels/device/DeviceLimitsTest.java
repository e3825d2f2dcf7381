package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.Sizes;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeviceLimitsTest {
    private static DeviceLimits lowered(Limit limit, long value) {
        return new DeviceLimits(Map.of(), Map.of(limit, value));
    }

    @Test
    void unreadableAndZeroLimitsTakeTheDefault() {
        DeviceLimits limits = new DeviceLimits(
                Map.of(Limit.STORAGE_BUFFERS, 0L, Limit.BUFFER_BYTES, -1L, Limit.WORKGROUP_SIZE_Z, 1024L), Map.of());
        assertEquals(8, limits.get(Limit.STORAGE_BUFFERS));
        assertEquals(256 << 20, limits.get(Limit.BUFFER_BYTES));
        assertEquals(65_535, limits.get(Limit.WORKGROUPS_PER_DIMENSION));
        assertEquals(1024, limits.get(Limit.WORKGROUP_SIZE_Z));
    }

    @Test
    void aLimitCanBeLoweredButNotRaised() {
        assertEquals(4, lowered(Limit.STORAGE_BUFFERS, 4).get(Limit.STORAGE_BUFFERS));
        assertEquals(8, lowered(Limit.STORAGE_BUFFERS, 40).get(Limit.STORAGE_BUFFERS));
    }

    @Test
    void theWorkgroupSizeIsClampedToAPowerOfTwo() {
        assertEquals(256, new DeviceLimits(Map.of(Limit.WORKGROUP_INVOCATIONS, 1024L), Map.of()).workgroupSize());
        assertEquals(128, lowered(Limit.WORKGROUP_INVOCATIONS, 128).workgroupSize());
        assertEquals(64, lowered(Limit.WORKGROUP_SIZE_X, 100).workgroupSize());
    }

    @Test
    void ceilingDivisionDoesNotOverflow() {
        assertEquals(0, Sizes.ceilDiv(0, 256));
        assertEquals(1, Sizes.ceilDiv(256, 256));
        assertEquals(2, Sizes.ceilDiv(257, 256));
        assertEquals(1L << 55, Sizes.ceilDiv(Long.MAX_VALUE, 256));
    }

    @Test
    void aGridFoldsWithinTheLimitAndCoversTheWork() {
        DeviceLimits limits = lowered(Limit.WORKGROUPS_PER_DIMENSION, 7);
        for (int workgroups = 1; workgroups <= 343; workgroups++) {
            Grid grid = Grid.fold("work", workgroups, limits);
            assertTrue(Math.max(grid.x(), Math.max(grid.y(), grid.z())) <= 7, grid::toString);
            assertTrue(grid.x() * grid.y() * grid.z() >= workgroups, grid::toString);
        }
        assertEquals(new Grid(65_535, 1, 1), Grid.fold("work", 65_535, new DeviceLimits(Map.of(), Map.of())));
        assertEquals(new Grid(32_768, 2, 1), Grid.fold("work", 65_536, new DeviceLimits(Map.of(), Map.of())));
        assertEquals(
                "work needs 8, but maxComputeWorkgroupsPerDimension is 7",
                assertThrows(DoesNotFitException.class, () -> Grid.fold("work", 344, limits))
                        .getMessage());
    }
}
