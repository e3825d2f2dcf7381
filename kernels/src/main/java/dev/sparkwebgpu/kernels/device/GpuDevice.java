package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;
import java.util.Set;

/** An open device that has passed its self-test. All task threads share one, with its buffers and kernels. */
public final class GpuDevice implements AutoCloseable {

    // The default budgets for a GPU whose memory size is unknown, and for one that shares the host's memory.
    private static final long DISCRETE_BUDGET = 2L << 30;
    private static final long SHARED_MEMORY_BUDGET = 1L << 30;
    // Bounded, because each compilation takes a thread, and its deadline runs from the moment it starts.
    private static final int MOST_KERNELS_AHEAD = 8;
    // Java leaves the sign of a new NaN to the processor, and x86 and Arm differ.
    private static final boolean NEW_NAN_IS_NEGATIVE = Double.doubleToRawLongBits(Math.sqrt(-1)) < 0;

    private final AdapterInfo info;
    private final NativeDevice device;
    private final BufferPool buffers;
    private final TransferBuffers transfers;
    private final PipelineCache pipelines;
    private final long budget;
    private volatile Set<Capability> capabilities = Set.of();

    private GpuDevice(AdapterInfo info, DeviceOptions options) {
        this.info = info;
        device = new NativeDevice(info, options.loweredLimits(), options.deadline());
        int shares = options.address().map(GpuAddress::shares).orElse(1);
        budget = options.memoryLimit().orElseGet(() -> defaultBudget(info) / shares);
        buffers = new BufferPool(device);
        transfers = new TransferBuffers(device, options.stagingBytes());
        pipelines = new PipelineCache(device);
    }

    private GpuDevice(GpuDevice same, long budget) {
        this.budget = budget;
        info = same.info;
        device = same.device;
        buffers = same.buffers;
        transfers = same.transfers;
        pipelines = same.pipelines;
        capabilities = same.capabilities;
    }

    /**
     * The same device under another memory budget. Budgets do not add up: a reservation waits until all buffers in use,
     * whoever holds them, leave room for it within its own budget.
     */
    public GpuDevice withBudget(long bytes) {
        return new GpuDevice(this, bytes);
    }

    /** Half is left for the display, the driver and other processes. */
    private static long defaultBudget(AdapterInfo info) {
        return info.kind() == AdapterInfo.Kind.DISCRETE
                ? VulkanMemory.of(info).orElse(2 * DISCRETE_BUDGET) / 2
                : SHARED_MEMORY_BUDGET;
    }

    /** Opens and tests a device, or throws a {@link NoDeviceException} with the cause. */
    public static GpuDevice open(DeviceOptions options) {
        List<AdapterInfo> gpus = Adapters.gpus(options.adapter(), Adapters.list());
        AdapterInfo info =
                options.address().map(address -> address.pickFrom(gpus)).orElse(gpus.get(0));
        GpuDevice opened = null;
        try {
            opened = new GpuDevice(info, options);
            opened.capabilities = SelfTest.run(opened, opened.device.offersInt64(), opened.device.offersFloat64());
            return opened;
        } catch (RuntimeException failure) {
            if (opened != null) {
                opened.close();
            }
            throw new NoDeviceException(info + " cannot be used: " + failure.getMessage());
        }
    }

    public AdapterInfo info() {
        return info;
    }

    public DeviceLimits limits() {
        return device.limits();
    }

    /** The optional features that the adapter offers and kernels can use. */
    List<String> features() {
        return device.features();
    }

    public Set<Capability> capabilities() {
        return capabilities;
    }

    public long memoryBudget() {
        return budget;
    }

    /** The bytes of storage buffers that are on lease or cached now. */
    public long reservedBytes() {
        return buffers.reservedBytes();
    }

    /** The bytes of all storage buffers, idle ones too. They stay within the budget of the latest reservation. */
    public long allocatedBytes() {
        return buffers.allocatedBytes();
    }

    /** The bytes of host memory in staging buffers. */
    public long stagingBytes() {
        return transfers.bytes();
    }

    public DeviceBufferCache bufferCache() {
        return buffers.bufferCache();
    }

    /** How many kernels have been compiled so far. */
    public long compilations() {
        return pipelines.compilations();
    }

    /** How many lists of commands the device has been given so far. */
    public long submissions() {
        return device.submissions();
    }

    /** The compiled kernels that the device still has. */
    public List<Kernel> cachedKernels() {
        return pipelines.compiled();
    }

    /** Whether the driver has reported the device lost, or the device has not answered in time. */
    public boolean isLost() {
        return device.isLost();
    }

    /** Throws {@link NoDeviceException} if the device is lost or closed. */
    public void requireUsable() {
        device.requireUsable();
    }

    /**
     * Reserves storage buffers of the given sizes in one step, and waits while other tasks hold the budget. A thread
     * must not ask while it holds a lease, or tasks can deadlock. Pooled buffers keep their old bytes.
     */
    public Lease reserve(String operation, long... sizes) {
        return buffers.reserve(operation, budget, sizes);
    }

    /** Returns one of this project's kernels, compiled with the constants that describe this device. */
    public Kernel kernel(KernelSource source) {
        return pipelines.get(source, () -> compileOwn(source));
    }

    /** Starts to compile the first few of some kernels, side by side, for {@link #kernel} to find. */
    public void compileAhead(List<KernelSource> sources) {
        sources.stream()
                .distinct()
                .limit(MOST_KERNELS_AHEAD)
                .forEach(source -> pipelines.start(source, () -> compileOwn(source)));
    }

    private Kernel compileOwn(KernelSource source) {
        String constants = """

            const WORKGROUP_SIZE = %su;
            const FLUSHES_SUBNORMALS = %b;
            const NEW_NAN_IS_NEGATIVE = %b;
            """.formatted(
                        limits().workgroupSize(), !capabilities.contains(Capability.SUBNORMALS), NEW_NAN_IS_NEGATIVE);
        return Kernel.compile(device, source.name(), source.wgsl() + constants, false);
    }

    /** Returns a user's kernel, which must have one compute entry point. It gets none of this project's constants. */
    public Kernel userKernel(KernelSource source) {
        return pipelines.get(source, () -> Kernel.compile(device, source.name(), source.wgsl(), true));
    }

    /** Starts a list of commands, for use by one thread. */
    public Commands commands() {
        return new Commands(device, transfers);
    }

    /** Drains the queue and frees everything. A process that exits during GPU work can crash. */
    @Override
    public void close() {
        device.close();
        pipelines.close();
        transfers.close();
        buffers.bufferCache().shrinkTo(0);
        buffers.close();
    }
}
