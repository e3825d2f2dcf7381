package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A process has one device and one budget, however its sessions' settings change. */
class DeviceSettingsTest {
    private static final String QUERY = "SELECT id % 50000 k, max(id) FROM range(0, 400000, 1, 2) GROUP BY 1";

    @Test
    void aLowerMemoryLimitShrinksTheSameDevice() {
        try (Session session = new Session()) {
            session.compare(QUERY).assertOnGpu();
            List<GpuDevice> open = Devices.open();
            assertTrue(Devices.total(GpuDevice::allocatedBytes) > 4 << 20);

            session.set(Setting.MEMORY_LIMIT.key(), "4m").compare(QUERY).assertOnGpu();

            assertEquals(open, Devices.open());
            assertTrue(Devices.total(GpuDevice::allocatedBytes) <= 4 << 20);
        }
    }

    @Test
    void anotherAdapterClosesTheEarlierDevice() {
        try (Session session = new Session()) {
            session.compare(QUERY).assertOnGpu();
            GpuDevice earlier = Session.device();

            session.set(Setting.ADAPTER.key(), earlier.info().index())
                    .compare(QUERY)
                    .assertOnGpu();

            Session.await(() -> Devices.open().size() == 1 && earlier.allocatedBytes() + earlier.stagingBytes() == 0);
            assertThrows(NoDeviceException.class, earlier::requireUsable);
        }
    }

    @Test
    void sessionsWithDifferentSettingsRunSideBySide() {
        try (Session small = new Session().set(Setting.MEMORY_LIMIT.key(), "8m").set(Setting.STRICT.key(), true);
                Session large = new Session().set(Setting.STRICT.key(), true);
                Session patient =
                        new Session().set(Setting.TIMEOUT.key(), "3min").set(Setting.STRICT.key(), true)) {
            Result expected = large.withoutPlugin(() -> large.query(QUERY));
            Stream.of(small, large, patient)
                    .map(session -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 3)
                                    .forEach(turn -> session.compare(
                                                    QUERY,
                                                    expected,
                                                    () -> session.spark().sql(QUERY))
                                            .assertOnGpu()),
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
