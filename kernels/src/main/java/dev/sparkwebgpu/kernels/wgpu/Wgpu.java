package dev.sparkwebgpu.kernels.wgpu;

/**
 * The functions of wgpu-native that are used, direct-mapped. Handles and pointers are {@code long}s.
 *
 * <p>Left out on purpose, because they abort the process: the unimplemented ones ({@code WaitAny}, {@code
 * BufferGetMapState}, {@code GetCompilationInfo}, asynchronous pipelines, labels), error scopes (popping an empty one),
 * {@code BufferDestroy} (a destroyed buffer in submit), and {@code DevicePoll} and {@code QueueWriteBuffer} (device
 * loss, out of memory).
 */
public final class Wgpu {
    private Wgpu() {}

    static native int wgpuGetVersion();

    public static native long wgpuCreateInstance(long descriptor);

    public static native long wgpuInstanceEnumerateAdapters(long instance, long options, long adapters);

    public static native void wgpuInstanceProcessEvents(long instance);

    public static native int wgpuAdapterGetInfo(long adapter, long info);

    public static native int wgpuAdapterGetLimits(long adapter, long limits);

    public static native int wgpuAdapterHasFeature(long adapter, int feature);

    public static native long wgpuAdapterRequestDevice(long adapter, long descriptor, CallbackInfo callback);

    public static native long wgpuDeviceGetQueue(long device);

    public static native long wgpuDeviceCreateBuffer(long device, long descriptor);

    public static native long wgpuDeviceCreateShaderModule(long device, long descriptor);

    public static native long wgpuDeviceCreateBindGroupLayout(long device, long descriptor);

    public static native long wgpuDeviceCreatePipelineLayout(long device, long descriptor);

    public static native long wgpuDeviceCreateComputePipeline(long device, long descriptor);

    public static native long wgpuDeviceCreateBindGroup(long device, long descriptor);

    public static native long wgpuDeviceCreateCommandEncoder(long device, long descriptor);

    public static native long wgpuBufferMapAsync(long buffer, long mode, long offset, long size, CallbackInfo callback);

    public static native long wgpuBufferGetMappedRange(long buffer, long offset, long size);

    public static native void wgpuBufferUnmap(long buffer);

    public static native void wgpuCommandEncoderClearBuffer(long encoder, long buffer, long offset, long size);

    public static native void wgpuCommandEncoderCopyBufferToBuffer(
            long encoder, long source, long sourceOffset, long target, long targetOffset, long size);

    public static native long wgpuCommandEncoderBeginComputePass(long encoder, long descriptor);

    public static native long wgpuCommandEncoderFinish(long encoder, long descriptor);

    public static native void wgpuComputePassEncoderSetPipeline(long pass, long pipeline);

    public static native void wgpuComputePassEncoderSetBindGroup(
            long pass, int index, long group, long offsetCount, long offsets);

    public static native void wgpuComputePassEncoderDispatchWorkgroups(long pass, int x, int y, int z);

    public static native void wgpuComputePassEncoderEnd(long pass);

    public static native void wgpuQueueSubmit(long queue, long count, long commandBuffers);

    public static native void wgpuDeviceRelease(long device);

    public static native void wgpuQueueRelease(long queue);

    public static native void wgpuBufferRelease(long buffer);

    public static native void wgpuShaderModuleRelease(long module);

    public static native void wgpuBindGroupLayoutRelease(long layout);

    public static native void wgpuPipelineLayoutRelease(long layout);

    public static native void wgpuComputePipelineRelease(long pipeline);

    public static native void wgpuBindGroupRelease(long group);

    public static native void wgpuCommandEncoderRelease(long encoder);

    public static native void wgpuComputePassEncoderRelease(long pass);

    public static native void wgpuCommandBufferRelease(long commandBuffer);
}
