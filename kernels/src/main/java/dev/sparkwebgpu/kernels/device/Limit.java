package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.wgpu.NativeStruct;

/** The WebGPU limits that compute work can meet. */
public enum Limit {
    BINDINGS_PER_GROUP("maxBindingsPerBindGroup", 1000, 32, false),
    STORAGE_BUFFERS("maxStorageBuffersPerShaderStage", 8, 52, false),
    UNIFORM_BINDING_BYTES("maxUniformBufferBindingSize", 64 << 10, 64, true),
    STORAGE_BINDING_BYTES("maxStorageBufferBindingSize", 128 << 20, 72, true),
    BUFFER_BYTES("maxBufferSize", 256 << 20, 96, true),
    WORKGROUP_MEMORY_BYTES("maxComputeWorkgroupStorageSize", 16 << 10, 124, false),
    WORKGROUP_INVOCATIONS("maxComputeInvocationsPerWorkgroup", 256, 128, false),
    WORKGROUP_SIZE_X("maxComputeWorkgroupSizeX", 256, 132, false),
    WORKGROUP_SIZE_Y("maxComputeWorkgroupSizeY", 256, 136, false),
    WORKGROUP_SIZE_Z("maxComputeWorkgroupSizeZ", 64, 140, false),
    WORKGROUPS_PER_DIMENSION("maxComputeWorkgroupsPerDimension", 65_535, 144, false);

    private final String webGpuName;
    private final long webGpuDefault;
    private final int offset;
    private final boolean wide;

    Limit(String webGpuName, long webGpuDefault, int offset, boolean wide) {
        this.webGpuName = webGpuName;
        this.webGpuDefault = webGpuDefault;
        this.offset = offset;
        this.wide = wide;
    }

    public String webGpuName() {
        return webGpuName;
    }

    public long webGpuDefault() {
        return webGpuDefault;
    }

    /** Reads this limit from wgpu's struct. All ones, its mark for "undefined", gives -1. */
    long read(NativeStruct limits) {
        if (wide) {
            return limits.getLong(offset);
        }
        return limits.getInt(offset) == -1 ? -1 : Integer.toUnsignedLong(limits.getInt(offset));
    }

    void write(NativeStruct limits, long value) {
        if (wide) {
            limits.putLong(offset, value);
        } else {
            limits.putInt(offset, (int) value);
        }
    }
}
