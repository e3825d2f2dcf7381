package dev.sparkwebgpu.kernels.op;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrefixSumTest {
    private static int[] scanned(int[] counts) {
        GpuDevice device = TestDevices.shared();
        ByteBuffer words =
                ByteBuffer.allocate((counts.length + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        words.asIntBuffer().put(counts).put(-1);
        try (Lease lease = device.reserve("test", words.capacity() + 65_536L);
                Commands commands = device.commands()) {
            Arena scratch = new Arena("test", lease.buffer(0));
            commands.write(lease.buffer(0), words);
            PrefixSum.record(device, commands, scratch, scratch.allocate(counts.length + 1L), counts.length);
            commands.read(lease.buffer(0), words);
            commands.await();
        }
        int[] sums = new int[counts.length + 1];
        words.asIntBuffer().get(sums);
        return sums;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2047, 2048, 2049, 2048 * 2048, 2048 * 2048 + 1})
    void sumsWhatComesBeforeEachEntry(int length) {
        int[] counts = new Random(length).ints(length, 0, 100).toArray();
        int[] expected = new int[length + 1];
        System.arraycopy(counts, 0, expected, 1, length);
        Arrays.parallelPrefix(expected, Integer::sum);
        assertArrayEquals(expected, scanned(counts));
    }

    @Test
    void saturatesInsteadOfWrapping() {
        int[] counts = new int[5000];
        Arrays.fill(counts, 1 << 20);
        int[] sums = scanned(counts);
        assertEquals(4095 << 20, sums[4095]);
        assertEquals(-1, sums[4096]);
        assertEquals(-1, sums[5000]);
    }
}
