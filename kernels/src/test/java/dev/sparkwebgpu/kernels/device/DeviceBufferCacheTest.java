package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.TestDevices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class DeviceBufferCacheTest {
    private static final int KIB = 1024;

    private static void keep(GpuDevice device, String key, int firstWord) {
        try (Lease lease = device.reserve("A test", 64 * KIB);
                Commands commands = device.commands()) {
            commands.write(
                    lease.buffer(0),
                    ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(0, firstWord));
            commands.submit();
            device.bufferCache().keep(key, "about " + key, lease.buffer(0));
        }
    }

    @Test
    void aCachedBufferOutlivesItsLeaseAndKeepsItsBytes() {
        try (GpuDevice device = TestDevices.openWithBudget(256 * KIB)) {
            keep(device, "a", 17);
            keep(device, "b", 18);
            try (Lease lease = device.reserve("A test", 64 * KIB);
                    Commands commands = device.commands()) {
                assertEquals(Set.of("a"), device.bufferCache().copyTo(commands, Map.of("a", lease.buffer(0))));
                IntSupplier word = commands.readWord(lease.buffer(0), 0);
                commands.await();
                assertEquals(17, word.getAsInt());
            }
            assertEquals(128 * KIB, device.reservedBytes());
        }
    }

    @Test
    void theLeastRecentlyUsedMakeRoomForOthersAndForBatches() {
        try (GpuDevice device = TestDevices.openWithBudget(256 * KIB)) {
            List.of("a", "b", "c").forEach(key -> keep(device, key, 0));
            assertEquals(Optional.of("about a"), device.bufferCache().describe("a"));
            keep(device, "d", 0);
            assertEquals(List.of("c", "a", "d"), device.bufferCache().keys());
            device.reserve("A large batch", 128 * KIB, 64 * KIB).close();
            assertEquals(List.of("d"), device.bufferCache().keys());
            device.bufferCache().drop("d");
            assertEquals(0, device.reservedBytes());
        }
    }
}
