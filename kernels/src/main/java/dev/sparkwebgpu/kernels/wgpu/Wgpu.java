package dev.sparkwebgpu.kernels.wgpu;

import java.nio.ByteBuffer;

/**
 * The functions of wgpu-native that are used, and what it takes to call them. Handles and pointers are {@code long}s.
 *
 * <p>Left out on purpose, because they abort the process: the unimplemented ones ({@code WaitAny}, {@code
 * BufferGetMapState}, {@code GetCompilationInfo}, asynchronous pipelines, labels), error scopes (popping an empty one),
 * {@code BufferDestroy} (a destroyed buffer in submit), and {@code DevicePoll} and {@code QueueWriteBuffer} (device
 * loss, out of memory).
 */
public interface Wgpu {
    long malloc(long bytes);

    void free(long address);

    /** A view of native memory, in the machine's byte order. */
    ByteBuffer bytesAt(long address, long size);

    /** The address of a function that calls {@link Callbacks#onError}. */
    long errorCallback();

    /** The address of a function that calls {@link Callbacks#onLoss}. */
    long lossCallback();

    /** Answers through {@link Callbacks#onAnswer}. */
    void requestDevice(long adapter, long descriptor, long request);

    /** Answers through {@link Callbacks#onAnswer}. */
    void mapBuffer(long buffer, long mode, long size, long request);

    /** Calls a function of the Vulkan loader. */
    int callVulkan(String function, Object... arguments);

    int wgpuGetVersion();

    long wgpuCreateInstance(long descriptor);

    long wgpuInstanceEnumerateAdapters(long instance, long options, long adapters);

    void wgpuInstanceProcessEvents(long instance);

    int wgpuAdapterGetInfo(long adapter, long info);

    int wgpuAdapterGetLimits(long adapter, long limits);

    int wgpuAdapterHasFeature(long adapter, int feature);

    long wgpuDeviceGetQueue(long device);

    long wgpuDeviceCreateBuffer(long device, long descriptor);

    long wgpuDeviceCreateShaderModule(long device, long descriptor);

    long wgpuDeviceCreateBindGroupLayout(long device, long descriptor);

    long wgpuDeviceCreatePipelineLayout(long device, long descriptor);

    long wgpuDeviceCreateComputePipeline(long device, long descriptor);

    long wgpuDeviceCreateBindGroup(long device, long descriptor);

    long wgpuDeviceCreateCommandEncoder(long device, long descriptor);

    long wgpuDeviceCreateQuerySet(long device, long descriptor);

    float wgpuQueueGetTimestampPeriod(long queue);

    void wgpuCommandEncoderWriteTimestamp(long encoder, long querySet, int index);

    void wgpuComputePassEncoderWriteTimestamp(long pass, long querySet, int index);

    void wgpuCommandEncoderResolveQuerySet(
            long encoder, long querySet, int first, int count, long target, long targetOffset);

    void wgpuQuerySetRelease(long querySet);

    long wgpuBufferGetMappedRange(long buffer, long offset, long size);

    void wgpuBufferUnmap(long buffer);

    void wgpuCommandEncoderClearBuffer(long encoder, long buffer, long offset, long size);

    void wgpuCommandEncoderCopyBufferToBuffer(
            long encoder, long source, long sourceOffset, long target, long targetOffset, long size);

    long wgpuCommandEncoderBeginComputePass(long encoder, long descriptor);

    long wgpuCommandEncoderFinish(long encoder, long descriptor);

    void wgpuComputePassEncoderSetPipeline(long pass, long pipeline);

    void wgpuComputePassEncoderSetBindGroup(long pass, int index, long group, long offsetCount, long offsets);

    void wgpuComputePassEncoderDispatchWorkgroups(long pass, int x, int y, int z);

    void wgpuComputePassEncoderEnd(long pass);

    void wgpuQueueSubmit(long queue, long count, long commandBuffers);

    void wgpuDeviceRelease(long device);

    void wgpuQueueRelease(long queue);

    void wgpuBufferRelease(long buffer);

    void wgpuShaderModuleRelease(long module);

    void wgpuBindGroupLayoutRelease(long layout);

    void wgpuPipelineLayoutRelease(long layout);

    void wgpuComputePipelineRelease(long pipeline);

    void wgpuBindGroupRelease(long group);

    void wgpuCommandEncoderRelease(long encoder);

    void wgpuComputePassEncoderRelease(long pass);

    void wgpuCommandBufferRelease(long commandBuffer);
}
