package dev.sparkwebgpu.kernels.wgpu;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Builds wgpu's descriptors. The sizes and offsets are those of version 27 on a 64-bit platform. */
public final class Descriptors {
    public static final int LIMITS_BYTES = 152;

    public static final long MAP_READ = 0x1;
    public static final long MAP_WRITE = 0x2;
    public static final long COPY_SOURCE = 0x4;
    public static final long COPY_TARGET = 0x8;
    public static final long UNIFORM = 0x40;
    public static final long STORAGE = 0x80;
    public static final long QUERY_RESOLVE = 0x200;

    public static final int UNIFORM_BINDING = 2;
    public static final int STORAGE_BINDING = 3;
    public static final int READ_ONLY_STORAGE_BINDING = 4;

    private static final int INSTANCE_EXTRAS = 0x30006;
    private static final int SHADER_SOURCE_WGSL = 2;
    private static final int TIMESTAMP_QUERY = 2;
    // OpenGL is left out: it has no 64-bit types.
    private static final long VULKAN_METAL_AND_DX12 = 0b1101;
    // Any flag replaces the default ones, which build a pipeline for indirect calls on each new device.
    private static final long DISCARD_LABELS = 0x4;
    private static final long COMPUTE_STAGE = 0x4;

    /** One buffer binding of a layout. */
    public record LayoutEntry(int binding, int type, long minimumBytes) {}

    /** One buffer range of a bind group. */
    public record GroupEntry(int binding, long buffer, long offset, long size) {}

    private Descriptors() {}

    public static long createInstance() {
        try (CallScope scope = new CallScope()) {
            NativeStruct extras = scope.struct(88)
                    .putInt(8, INSTANCE_EXTRAS)
                    .putLong(16, VULKAN_METAL_AND_DX12)
                    .putLong(24, DISCARD_LABELS);
            long instance = wgpu().wgpuCreateInstance(
                            scope.struct(32).putLong(0, extras.address()).address());
            return CallScope.created("Starting wgpu", instance, unreleased -> {});
        }
    }

    /** Opens a device. {@code loss} fails when wgpu finds the device lost. */
    public static long createDevice(
            CallScope scope, long adapter, List<Integer> features, NativeStruct limits, CompletableFuture<Long> loss) {
        NativeStruct featureArray = scope.struct(4L * features.size());
        for (int index = 0; index < features.size(); index++) {
            featureArray.putInt(4L * index, features.get(index));
        }
        NativeStruct descriptor = scope.struct(144)
                .putLong(24, features.size())
                .putLong(32, featureArray.address())
                .putLong(40, limits.address());
        return Callbacks.requestDevice(adapter, descriptor, loss);
    }

    public static long createBuffer(long device, long usage, long size, boolean mapped) {
        try (CallScope scope = new CallScope()) {
            NativeStruct descriptor =
                    scope.struct(48).putLong(24, usage).putLong(32, size).putInt(40, mapped ? 1 : 0);
            return CallScope.created(
                    "Creating a buffer of " + size + " bytes",
                    wgpu().wgpuDeviceCreateBuffer(device, descriptor.address()),
                    wgpu()::wgpuBufferRelease);
        }
    }

    public static long createTimestamps(long device, int count) {
        try (CallScope scope = new CallScope()) {
            NativeStruct descriptor =
                    scope.struct(32).putInt(24, TIMESTAMP_QUERY).putInt(28, count);
            return CallScope.created(
                    "Creating a set of timestamps",
                    wgpu().wgpuDeviceCreateQuerySet(device, descriptor.address()),
                    wgpu()::wgpuQuerySetRelease);
        }
    }

    public static long createBindGroupLayout(long device, List<LayoutEntry> entries) {
        try (CallScope scope = new CallScope()) {
            NativeStruct array = scope.struct(112L * entries.size());
            long at = 0;
            for (LayoutEntry entry : entries) {
                array.putInt(at + 8, entry.binding())
                        .putLong(at + 16, COMPUTE_STAGE)
                        .putInt(at + 32, entry.type())
                        .putLong(at + 40, entry.minimumBytes());
                at += 112;
            }
            NativeStruct descriptor =
                    scope.struct(40).putLong(24, entries.size()).putLong(32, array.address());
            return CallScope.created(
                    "Creating a binding layout",
                    wgpu().wgpuDeviceCreateBindGroupLayout(device, descriptor.address()),
                    wgpu()::wgpuBindGroupLayoutRelease);
        }
    }

    /** Compiles WGSL. The layout is explicit because an automatic one drops unused bindings. */
    public static long createPipeline(long device, String name, String wgsl, String entryPoint, long groupLayout) {
        try (CallScope scope = new CallScope()) {
            String action = "Compiling the kernel " + name;
            NativeStruct source = scope.struct(32).putInt(8, SHADER_SOURCE_WGSL);
            scope.putText(source, 16, wgsl);
            long module = scope.temporary(
                    action,
                    wgpu().wgpuDeviceCreateShaderModule(
                                    device,
                                    scope.struct(24)
                                            .putLong(0, source.address())
                                            .address()),
                    wgpu()::wgpuShaderModuleRelease);
            NativeStruct layouts = scope.struct(40)
                    .putLong(24, 1)
                    .putLong(32, scope.struct(8).putLong(0, groupLayout).address());
            long layout = scope.temporary(
                    action,
                    wgpu().wgpuDeviceCreatePipelineLayout(device, layouts.address()),
                    wgpu()::wgpuPipelineLayoutRelease);
            NativeStruct descriptor = scope.struct(80).putLong(24, layout).putLong(40, module);
            scope.putText(descriptor, 48, entryPoint);
            return CallScope.created(
                    action,
                    wgpu().wgpuDeviceCreateComputePipeline(device, descriptor.address()),
                    wgpu()::wgpuComputePipelineRelease);
        }
    }

    /** Creates a bind group that lives as long as {@code scope}. */
    public static long createBindGroup(CallScope scope, long device, long layout, List<GroupEntry> entries) {
        NativeStruct array = scope.struct(56L * entries.size());
        long at = 0;
        for (GroupEntry entry : entries) {
            array.putInt(at + 8, entry.binding())
                    .putLong(at + 16, entry.buffer())
                    .putLong(at + 24, entry.offset())
                    .putLong(at + 32, entry.size());
            at += 56;
        }
        NativeStruct descriptor =
                scope.struct(48).putLong(24, layout).putLong(32, entries.size()).putLong(40, array.address());
        return scope.temporary(
                "Binding buffers",
                wgpu().wgpuDeviceCreateBindGroup(device, descriptor.address()),
                wgpu()::wgpuBindGroupRelease);
    }
}
