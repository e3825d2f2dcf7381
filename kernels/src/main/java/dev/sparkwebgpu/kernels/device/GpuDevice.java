package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** An open device that has passed its self-test. All task threads share one, with its buffers and kernels. */
public final class GpuDevice implements AutoCloseable {

    // Bounded, because each compilation takes a thread, and its deadline runs from the moment it starts.
    private static final int MOST_KERNELS_AHEAD = 8;
    private static volatile Consumer<KernelSource> observer = source -> {};

    private final AdapterInfo info;
    private final NativeDevice device;
    private final BufferPool buffers;
    private final TransferBuffers transfers;
    private final PipelineCache pipelines;
    private final QueueProfile profile;
    private final long budget;
    private final Imitation imitation;
    private volatile Map<Capability, String> lacks = Map.of();

    private GpuDevice(AdapterInfo info, DeviceOptions options) {
        this.info = info;
        imitation = options.imitation();
        device = new NativeDevice(info, options);
        int shares = options.address().map(GpuAddress::shares).orElse(1);
        budget = options.memoryLimit().orElseGet(() -> DefaultBudget.of(info) / shares);
        buffers = new BufferPool(device);
        transfers = new TransferBuffers(device, options.stagingBytes());
        pipelines = new PipelineCache(device);
        profile = new QueueProfile(device);
    }

    private GpuDevice(GpuDevice same, long budget) {
        this.budget = budget;
        info = same.info;
        device = same.device;
        buffers = same.buffers;
        transfers = same.transfers;
        pipelines = same.pipelines;
        profile = same.profile;
        imitation = same.imitation;
        lacks = same.lacks;
    }

    /**
     * The same device under another memory budget. Budgets do not add up: a reservation waits until all buffers in use,
     * whoever holds them, leave room for it within its own budget.
     */
    public GpuDevice withBudget(long bytes) {
        return new GpuDevice(this, bytes);
    }

    /** Opens and tests a device, or throws a {@link NoDeviceException} with the cause. */
    public static GpuDevice open(DeviceOptions options) {
        List<AdapterInfo> gpus = Adapters.gpus(options.adapter(), Adapters.list());
        AdapterInfo info =
                options.address().map(address -> address.pickFrom(gpus)).orElse(gpus.get(0));
        GpuDevice opened = null;
        try {
            opened = new GpuDevice(options.imitation() == Imitation.INTEGRATED ? info.asIntegrated() : info, options);
            opened.lacks = SelfTest.run(opened, options.imitation());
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
        Set<Capability> capabilities = EnumSet.allOf(Capability.class);
        capabilities.removeAll(lacks.keySet());
        return capabilities;
    }

    /** Why the device failed the self-test of a capability, if it did. */
    Optional<String> lackOf(Capability capability) {
        return Optional.ofNullable(lacks.get(capability));
    }

    public Dialect dialect() {
        return new Dialect(limits().workgroupSize(), capabilities(), imitation);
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

    public QueueProfile profile() {
        return profile;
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
        return dirtiedIfImitated(buffers.reserve(operation, budget, sizes));
    }

    /** Reserves one buffer if memory is plentiful. This never waits, so a thread may ask while it holds a lease. */
    public Optional<Lease> reserveSpare(long size) {
        return buffers.reserveSpare(budget, size).map(this::dirtiedIfImitated);
    }

    private Lease dirtiedIfImitated(Lease lease) {
        if (imitation == Imitation.DIRTY_MEMORY) {
            try (Commands commands = commands()) {
                // With no spans, all that is written is the staging buffers' junk.
                lease.buffers().forEach(buffer -> commands.write(buffer, List.of()));
                commands.submit();
            } catch (RuntimeException failure) {
                lease.close();
                throw failure;
            }
        }
        return lease;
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
        if (lacks.containsKey(Capability.INT64) && source.usesInt64()) {
            throw new NoDeviceException(info.name() + " lacks " + Capability.INT64);
        }
        observer.accept(source);
        return Kernel.compile(device, source.name(), dialect().complete(source), false);
    }

    /** Returns one of this project's kernels as another device would have it. */
    public Kernel kernel(KernelSource source, Dialect dialect) {
        observer.accept(source);
        KernelSource whole = new KernelSource(source.name(), dialect.complete(source));
        return pipelines.get(whole, () -> Kernel.compile(device, whole.name(), whole.wgsl(), false));
    }

    /** Shows tests each of this project's kernels before any device compiles it. */
    public static void observeKernels(Consumer<KernelSource> by) {
        observer = by;
    }

    /** Returns a user's kernel, which must have one compute entry point. It gets none of this project's constants. */
    public Kernel userKernel(KernelSource source) {
        return pipelines.get(source, () -> Kernel.compile(device, source.name(), source.wgsl(), true));
    }

    /** Starts a list of commands, for use by one thread. */
    public Commands commands() {
        return new Commands(device, transfers, profile, () -> kernel(Commands.COPY_WORDS), imitation);
    }

    /** Drains the queue and frees everything. A process that exits during GPU work can crash. */
    @Override
    public void close() {
        device.close();
        pipelines.close();
        profile.close();
        transfers.close();
        buffers.bufferCache().shrinkTo(0);
        buffers.close();
    }
}
