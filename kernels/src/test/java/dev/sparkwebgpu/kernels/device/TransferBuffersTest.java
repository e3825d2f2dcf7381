package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.TransferBuffer.Role;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TransferBuffersTest {
    private static final int SIZE = 32 << 10;

    private final NativeDevice device = new NativeDevice(TestDevices.shared().info(), TestDevices.options());
    private final TransferBuffers pool = new TransferBuffers(device, 4 * SIZE);

    @AfterEach
    void close() {
        pool.close();
        device.close();
    }

    @Test
    void reusesABufferOnlyForItsRoleAndSize() {
        TransferBuffer first = pool.take(Role.DOWNLOAD, 1);
        pool.giveBack(first);
        for (TransferBuffer other : List.of(pool.take(Role.PARAMETERS, 1), pool.take(Role.DOWNLOAD, SIZE + 1))) {
            assertNotSame(first, other);
            pool.discard(other);
        }
        assertSame(first, pool.take(Role.DOWNLOAD, SIZE));
        assertEquals(SIZE, pool.bytes());
        pool.giveBack(first);
    }

    @Test
    void shrinksToItsLimitAfterABurstAndToNothingOnClosing() {
        List<TransferBuffer> burst =
                Stream.generate(() -> pool.take(Role.DOWNLOAD, SIZE)).limit(10).toList();
        assertEquals(10 * SIZE, pool.bytes());
        burst.forEach(pool::giveBack);
        assertEquals(4 * SIZE, pool.bytes());

        TransferBuffer late = pool.take(Role.DOWNLOAD, SIZE);
        pool.close();
        pool.giveBack(late);
        assertEquals(0, pool.bytes());
    }
}
