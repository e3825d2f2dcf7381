package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.shader.reflect.Binding;
import dev.sparkwebgpu.kernels.shader.reflect.EntryPoint;
import dev.sparkwebgpu.kernels.shader.reflect.ShaderInterface;
import dev.sparkwebgpu.kernels.shader.reflect.WgslReflection;
import dev.sparkwebgpu.kernels.shader.reflect.WorkgroupSize;
import dev.sparkwebgpu.kernels.shader.reflect.WorkgroupZeroing;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.lang.ref.Cleaner;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** A compiled kernel, with what reflection says of it. Its native objects are freed once nothing refers to it. */
public final class Kernel {
    private static final Cleaner CLEANER = Cleaner.create();

    private final String name;
    private final EntryPoint entryPoint;
    private final List<Binding> bindings;
    private final long layout;
    private final long pipeline;
    private final LongAdder dispatches = new LongAdder();

    private Kernel(String name, EntryPoint entryPoint, List<Binding> bindings, long layout, long pipeline) {
        this.name = name;
        this.entryPoint = entryPoint;
        this.bindings = bindings;
        this.layout = layout;
        this.pipeline = pipeline;
    }

    /**
     * Reflects, checks against the device's limits, and compiles. It needs a thread with a large stack.
     *
     * @param zeroesWorkgroupMemory false for a kernel that writes its workgroup variables before it reads them
     */
    static Kernel compile(NativeDevice device, String name, String wgsl, boolean zeroesWorkgroupMemory) {
        ShaderInterface shader = WgslReflection.reflect(wgsl);
        if (shader.entryPoints().size() != 1) {
            throw new IllegalArgumentException("The kernel %s has %d compute entry points, but must have one"
                    .formatted(name, shader.entryPoints().size()));
        }
        EntryPoint entryPoint = shader.entryPoints().get(0);
        checkShape(device.limits(), name, entryPoint, shader.bindings());
        String code = zeroesWorkgroupMemory ? WorkgroupZeroing.addTo(wgsl, entryPoint) : wgsl;
        List<Descriptors.LayoutEntry> entries =
                shader.bindings().stream().map(Kernel::layoutEntry).toList();
        return device.call(owner -> {
            long layout = Descriptors.createBindGroupLayout(owner, entries);
            try {
                long pipeline = Descriptors.createPipeline(owner, name, code, entryPoint.name(), layout);
                Kernel kernel = new Kernel(name, entryPoint, shader.bindings(), layout, pipeline);
                CLEANER.register(kernel, () -> {
                    wgpu().wgpuComputePipelineRelease(pipeline);
                    wgpu().wgpuBindGroupLayoutRelease(layout);
                });
                return kernel;
            } catch (WgpuException failure) {
                wgpu().wgpuBindGroupLayoutRelease(layout);
                throw failure;
            }
        });
    }

    private static void checkShape(DeviceLimits limits, String name, EntryPoint entryPoint, List<Binding> bindings) {
        String operation = "The kernel " + name;
        WorkgroupSize size = entryPoint.workgroupSize();
        limits.require(operation, Limit.WORKGROUP_SIZE_X, size.x());
        limits.require(operation, Limit.WORKGROUP_SIZE_Y, size.y());
        limits.require(operation, Limit.WORKGROUP_SIZE_Z, size.z());
        limits.require(operation, Limit.WORKGROUP_INVOCATIONS, size.invocations());
        limits.require(operation, Limit.WORKGROUP_MEMORY_BYTES, entryPoint.workgroupMemoryBytes());
        limits.require(
                operation, Limit.STORAGE_BUFFERS, storageBindings(bindings).size());
        for (Binding binding : bindings) {
            limits.require(operation, Limit.BINDINGS_PER_GROUP, Integer.toUnsignedLong(binding.binding()) + 1);
            limits.require(operation, sizeLimit(binding), binding.minimumBytes());
        }
    }

    private static Descriptors.LayoutEntry layoutEntry(Binding binding) {
        int type =
                switch (binding.kind()) {
                    case UNIFORM -> Descriptors.UNIFORM_BINDING;
                    case STORAGE -> Descriptors.STORAGE_BINDING;
                    case READ_ONLY_STORAGE -> Descriptors.READ_ONLY_STORAGE_BINDING;
                    case OTHER -> 0;
                };
        if (type == 0 || binding.group() != 0) {
            throw new IllegalArgumentException(
                    "line %d: %s must be a buffer in @group(0)".formatted(binding.line(), binding.name()));
        }
        return new Descriptors.LayoutEntry(binding.binding(), type, binding.minimumBytes());
    }

    /** Checks what only a dispatch decides: the grid, and the number and sizes of the buffers. */
    void checkDispatch(DeviceLimits limits, Grid grid, int parameterBytes, List<GpuBuffer> storage) {
        String operation = "The kernel " + name;
        limits.require(operation, Limit.WORKGROUPS_PER_DIMENSION, Math.max(grid.x(), Math.max(grid.y(), grid.z())));
        int expected = storageBindings(bindings).size();
        if (storage.size() != expected) {
            throw new IllegalArgumentException(
                    "%s binds %d storage buffers, but got %d".formatted(operation, expected, storage.size()));
        }
        Iterator<GpuBuffer> buffers = storage.iterator();
        for (Binding binding : bindings) {
            long bytes = binding.kind() == Binding.Kind.UNIFORM
                    ? parameterBytes
                    : buffers.next().size();
            limits.require(operation, sizeLimit(binding), bytes);
            // This check also rejects a binding of size 0, which aborts the process.
            if (bytes < binding.minimumBytes()) {
                throw new IllegalArgumentException("%s needs %d bytes for %s, but got %d"
                        .formatted(operation, binding.minimumBytes(), binding.name(), bytes));
            }
        }
    }

    private static Limit sizeLimit(Binding binding) {
        return binding.kind() == Binding.Kind.UNIFORM ? Limit.UNIFORM_BINDING_BYTES : Limit.STORAGE_BINDING_BYTES;
    }

    private static List<Binding> storageBindings(List<Binding> bindings) {
        return bindings.stream()
                .filter(binding -> binding.kind() != Binding.Kind.UNIFORM)
                .toList();
    }

    public String name() {
        return name;
    }

    public WorkgroupSize workgroupSize() {
        return entryPoint.workgroupSize();
    }

    /** How many dispatches of this kernel have been recorded. */
    public long dispatches() {
        return dispatches.sum();
    }

    void countDispatch() {
        dispatches.increment();
    }

    List<Binding> bindings() {
        return bindings;
    }

    long layout() {
        return layout;
    }

    long pipeline() {
        return pipeline;
    }
}
