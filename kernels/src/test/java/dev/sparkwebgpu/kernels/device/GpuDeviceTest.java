package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuDeviceTest {
    private static final KernelSource ADD = WgslLibrary.link("add", """
            @group(0) @binding(0) var<uniform> parameters: vec4<u32>;
            @group(0) @binding(1) var<storage, read> source: array<u32>;
            @group(0) @binding(2) var<storage, read_write> result: array<u32>;
            @compute @workgroup_size(WORKGROUP_SIZE)
            fn main(invocation: Invocation) {
                let index = invocation_index(invocation);
                if (index < arrayLength(&result)) { result[index] = source[index] + parameters.x; }
            }
            """);

    private final GpuDevice device = TestDevices.shared();

    private static ByteBuffer words(int count) {
        return ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void assertAdds(GpuDevice device, int count, int addend) {
        ByteBuffer source = words(count);
        source.asIntBuffer().put(IntStream.range(0, count).toArray());
        ByteBuffer result = words(count);
        try (Lease lease = device.reserve("test", source.capacity(), result.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), source);
            commands.dispatch(device.kernel(ADD), count, new int[] {addend}, lease.buffer(0), lease.buffer(1));
            commands.read(lease.buffer(1), result);
            commands.await();
        }
        assertEquals(IntBuffer.wrap(IntStream.range(addend, addend + count).toArray()), result.asIntBuffer());
    }

    private static KernelSource kernel(String declarations, String size, String body) {
        return new KernelSource(
                "sample", declarations + " @compute @workgroup_size(" + size + ") fn main() {" + body + "}");
    }

    private static String tooLarge(org.junit.jupiter.api.function.Executable work) {
        return assertThrows(DoesNotFitException.class, work).getMessage();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 255, 256, 257, 17_000_000})
    void transfersAndDispatchesOfAnySize(int count) {
        assertAdds(device, count, 7);
    }

    @Test
    void aFoldedGridNumbersEachInvocationOnce() {
        try (GpuDevice small =
                TestDevices.open(Map.of(Limit.WORKGROUPS_PER_DIMENSION, 5L, Limit.WORKGROUP_INVOCATIONS, 128L))) {
            assertAdds(small, 128 * 61 + 1, 3);
            assertEquals(
                    "add needs 6, but maxComputeWorkgroupsPerDimension is 5",
                    tooLarge(() -> assertAdds(small, 128 * 125 + 1, 3)));
        }
    }

    @Test
    void aProfileTimesEachCommand() {
        assertTrue(device.profile().start());
        assertAdds(device, 100_000, 1);
        assertAdds(device, 100_000, 2);
        Map<String, QueueProfile.Use> uses = device.profile().stop();
        assertEquals(2, uses.get("add").count());
        assertTrue(uses.get("add").seconds() > 0);
        assertEquals(800_000, uses.get("download").bytes());

        assertAdds(device, 10, 3);
        assertEquals(Map.of(), device.profile().stop());
    }

    @Test
    void idleBuffersGoBackToTheDriver() {
        DeviceOptions options = new DeviceOptions("software", OptionalLong.empty(), Map.of());
        try (NativeDevice own = new NativeDevice(device.info(), options);
                BufferPool pool = new BufferPool(own)) {
            Lease busy = pool.reserve("test", 1 << 20, 4096);
            pool.reserve("test", 1 << 20, 8192).close();
            pool.evictIdleFor(Duration.ofHours(1));
            assertEquals(4096 + 8192, pool.allocatedBytes());
            pool.evictIdleFor(Duration.ZERO);
            assertEquals(4096, pool.allocatedBytes());
            busy.close();
        }
    }

    @Test
    void aFullPoolLendsALargerBufferAndChargesForIt() {
        DeviceOptions options = new DeviceOptions("software", OptionalLong.empty(), Map.of());
        try (NativeDevice own = new NativeDevice(device.info(), options);
                BufferPool pool = new BufferPool(own)) {
            pool.reserve("test", 64 << 10, 32 << 10, 32 << 10).close();
            try (Lease lease = pool.reserve("test", 64 << 10, 8 << 10)) {
                assertEquals(8 << 10, lease.buffer(0).size());
                assertEquals(32 << 10, pool.reservedBytes());
                assertEquals(64 << 10, pool.allocatedBytes());
                assertTrue(pool.reserveSpare(64 << 10, 32 << 10).isEmpty());
            }
            assertEquals(0, pool.reservedBytes());
        }
    }

    /** A kernel makes the large copies. */
    @ParameterizedTest
    @ValueSource(ints = {1, 262_143, 262_144, 700_001})
    void aCopyBetweenAnyWordsLeavesTheOthers(int count) {
        int[] numbers = IntStream.rangeClosed(1, count + 200).toArray();
        ByteBuffer source = words(numbers.length);
        source.asIntBuffer().put(numbers);
        ByteBuffer result = words(numbers.length);
        try (Lease lease = device.reserve("test", source.capacity(), result.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), source);
            commands.clear(lease.buffer(1));
            commands.copy(
                    lease.buffer(0).slice(4 * 67, 4L * count), lease.buffer(1).slice(4 * 130, 4L * count + 40));
            commands.read(lease.buffer(1), result);
            commands.await();
        }
        assertEquals(IntBuffer.allocate(numbers.length).put(130, numbers, 67, count), result.asIntBuffer());
    }

    @Test
    void aNewParameterCompilesNothing() {
        assertAdds(device, 10, 1);
        long compilations = device.compilations();
        assertAdds(device, 20, 2);
        assertEquals(compilations, device.compilations());
    }

    @Test
    void aKernelThatWasCompiledAheadIsFound() {
        try (GpuDevice fresh = TestDevices.open(Map.of())) {
            long compilations = fresh.compilations();
            fresh.compileAhead(List.of(ADD, kernel("", "1", "not WGSL"), ADD));
            assertEquals(compilations + 2, fresh.compilations());
            assertAdds(fresh, 10, 1);
            assertEquals(compilations + 2, fresh.compilations());
        }
    }

    @Test
    void threadsShareASmallBudgetWithoutDeadlock() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (GpuDevice small = TestDevices.openWithBudget(1 << 20)) {
            List<Callable<Long>> tasks = IntStream.range(0, 200)
                    .<Callable<Long>>mapToObj(task -> () -> {
                        assertAdds(small, 1 + task * 600, task);
                        return small.reservedBytes();
                    })
                    .toList();
            for (Future<Long> reserved : threads.invokeAll(tasks)) {
                assertTrue(reserved.get() <= 1 << 20);
            }
            assertEquals(0, small.reservedBytes());
            assertEquals(
                    "test needs 2097152, but spark.webgpu.memory.limit is 1048576",
                    tooLarge(() -> small.reserve("test", 1 << 20, 1 << 20)));
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void anInterruptEndsTheWaitForMemory() {
        try (GpuDevice small = TestDevices.openWithBudget(1 << 20);
                Lease all = small.reserve("test", 1 << 20)) {
            Thread.currentThread().interrupt();
            assertThrows(CancellationException.class, () -> small.reserve("test", 4));
            assertTrue(Thread.interrupted());
            assertEquals(all.buffer(0).size(), small.reservedBytes());
        }
    }

    @Test
    void whatIsPastALimitIsNamedWithBothValues() {
        try (GpuDevice small = TestDevices.open(Map.of(
                Limit.WORKGROUP_INVOCATIONS, 128L,
                Limit.WORKGROUP_SIZE_Z, 4L,
                Limit.WORKGROUP_MEMORY_BYTES, 1024L,
                Limit.STORAGE_BUFFERS, 2L,
                Limit.STORAGE_BINDING_BYTES, 65_536L,
                Limit.BUFFER_BYTES, 1L << 20))) {
            assertEquals(
                    "The kernel sample needs 256, but maxComputeInvocationsPerWorkgroup is 128",
                    tooLarge(() -> small.userKernel(kernel("", "16, 16", ""))));
            assertEquals(
                    "The kernel sample needs 5, but maxComputeWorkgroupSizeZ is 4",
                    tooLarge(() -> small.userKernel(kernel("", "1, 1, 5", ""))));
            assertEquals(
                    "The kernel sample needs 1040, but maxComputeWorkgroupStorageSize is 1024",
                    tooLarge(() -> small.userKernel(kernel("var<workgroup> a: array<u32, 257>;", "1", "a[0] = 1u;"))));
            String three = IntStream.range(0, 3)
                    .mapToObj(index -> "@group(0) @binding(" + index + ") var<storage> b" + index + ": u32;")
                    .collect(Collectors.joining());
            assertEquals(
                    "The kernel sample needs 3, but maxStorageBuffersPerShaderStage is 2",
                    tooLarge(() -> small.userKernel(kernel(three, "1", ""))));
            assertEquals(
                    "The kernel add needs 65540, but maxStorageBufferBindingSize is 65536",
                    tooLarge(() -> assertAdds(small, 16_385, 0)));
            assertEquals(
                    "test needs 1048577, but maxBufferSize is 1048576",
                    tooLarge(() -> small.reserve("test", (1 << 20) + 1)));
            assertAdds(small, 16_384, 0);
        }
    }

    @Test
    void invalidWgslIsAnException() {
        WgpuException failure =
                assertThrows(WgpuException.class, () -> device.userKernel(kernel("", "1", "let a: u32 = true;")));
        assertTrue(failure.getMessage().startsWith("Compiling the kernel sample failed"), failure.getMessage());
        assertAdds(device, 5, 5);
    }

    @Test
    void invalidCommandsAreCaughtBeforeSubmit() {
        try (Lease lease = device.reserve("test", 1024);
                Commands commands = device.commands()) {
            // One buffer cannot be bound for reading only and for writing.
            commands.dispatch(device.kernel(ADD), 1, new int[1], lease.buffer(0), lease.buffer(0));
            assertThrows(WgpuException.class, commands::await);
        }
        assertAdds(device, 5, 5);
    }

    @Test
    void anEmptyBindingOrAReturnedBufferIsRefused() {
        Lease lease = device.reserve("test", 0, 16);
        try (Commands commands = device.commands()) {
            assertEquals(4, lease.buffer(0).size());
            assertThrows(
                    IllegalArgumentException.class,
                    () -> commands.dispatch(
                            device.kernel(ADD), 1, new int[1], lease.buffer(0).slice(0, 0), lease.buffer(1)));
            commands.clear(lease.buffer(1));
            lease.close();
            assertThrows(IllegalStateException.class, commands::await);
        }
    }

    @Test
    void stagingIsNeitherSubmittedWhileMappedNorReadWhileUnmapped() {
        try (NativeDevice raw = new NativeDevice(device.info(), TestDevices.options())) {
            TransferBuffer upload = new TransferBuffer(raw, TransferBuffer.Role.UPLOAD, 64);
            assertThrows(IllegalStateException.class, upload::unmappedHandle);
            upload.access(memory -> assertEquals(64, memory.capacity()));
            assertThrows(NullPointerException.class, () -> upload.access(memory -> fail("not mapped")));
            upload.startMapping();
            assertThrows(IllegalStateException.class, upload::unmappedHandle);
            upload.release();
        }
    }

    @Test
    void aDeviceThatGivesNoAnswerCountsAsLost() {
        try (NativeDevice raw = new NativeDevice(
                device.info(),
                new DeviceOptions(
                        TestDevices.adapter(),
                        Optional.empty(),
                        OptionalLong.empty(),
                        Map.of(),
                        Imitation.NONE,
                        0,
                        Duration.ofMillis(20)))) {
            assertEquals(
                    "the device was lost: it gave no answer for 20 ms",
                    assertThrows(NoDeviceException.class, () -> raw.await(new CompletableFuture<>()))
                            .getMessage());
            assertThrows(NoDeviceException.class, () -> raw.call(handle -> fail("a lost device was called")));
        }
    }

    @Test
    void aClosedDeviceRefusesWork() {
        GpuDevice closed = TestDevices.open(Map.of());
        try (Lease lease = closed.reserve("test", 1 << 20);
                Commands commands = closed.commands()) {
            commands.clear(lease.buffer(0));
            closed.close();
            assertThrows(NoDeviceException.class, commands::await);
        }
        assertEquals(0, closed.reservedBytes());
    }
}
