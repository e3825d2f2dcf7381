package dev.sparkwebgpu.kernels.op;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadixSortTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2047, 2", "2049, 64", "30000, 65", "30000, 200", "100000, 100000", "5000, 2147483647"})
    void ordersRowsByTheirKeysAndKeepsTiesInOrder(int rows, int bound) {
        int[] keys = new Random(rows).ints(rows, 0, bound).toArray();
        ByteBuffer words = ByteBuffer.allocate((rows + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        words.asIntBuffer().put(0).put(keys);
        GpuDevice device = TestDevices.shared();
        try (Lease lease = device.reserve("test", words.capacity(), 3L * words.capacity() + 4096);
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), words);
            RowSlice slice = RowSlice.of(
                    new DeviceProgram.Execution(device, commands, List.of()),
                    new DeviceBatch(lease.buffer(0), rows, List.of()),
                    lease.buffer(1));
            commands.read(slice.scratch().since(RadixSort.record(slice, 1, bound)), words.limit(rows * Integer.BYTES));
            commands.await();
        }
        int[] expected = IntStream.range(0, rows)
                .boxed()
                .sorted(Comparator.comparingInt(row -> keys[row]))
                .mapToInt(row -> row)
                .toArray();
        assertEquals(IntBuffer.wrap(expected), words.asIntBuffer());
    }
}
