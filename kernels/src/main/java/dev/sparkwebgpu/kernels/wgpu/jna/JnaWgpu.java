package dev.sparkwebgpu.kernels.wgpu.jna;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.sparkwebgpu.kernels.wgpu.Callbacks;
import dev.sparkwebgpu.kernels.wgpu.Wgpu;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** wgpu-native, direct-mapped. Only this package sees JNA, through a class loader of its own. */
public final class JnaWgpu implements Wgpu {
    /** The shape of the uncaptured-error and device-lost callbacks. */
    public interface DeviceEvent extends Callback {
        void invoke(long device, int kind, StringView message, long request, long unused);
    }

    /** The shape of the request-device callback. */
    public interface DeviceRequest extends Callback {
        void invoke(int status, long device, StringView message, long request, long unused);
    }

    /** The shape of the buffer-map callback. */
    public interface BufferMap extends Callback {
        void invoke(int status, StringView message, long request, long unused);
    }

    // Static, so that none is collected while native code holds it.
    private static final DeviceEvent ON_ERROR =
            (device, kind, message, request, unused) -> Callbacks.onError(message.text());
    private static final DeviceEvent ON_LOSS =
            (device, kind, message, request, unused) -> Callbacks.onLoss(request, message.text());
    private static final DeviceRequest ON_DEVICE =
            (status, device, message, request, unused) -> Callbacks.onAnswer(request, status, device, message.text());
    private static final BufferMap ON_MAP =
            (status, message, request, unused) -> Callbacks.onAnswer(request, status, 0, message.text());

    /** Unpacks the library to {@code file}, and loads it. */
    public JnaWgpu(Path file) throws IOException {
        String resource = "/dev/sparkwebgpu/native/" + Platform.RESOURCE_PREFIX + "/" + file.getFileName();
        try (InputStream library = Wgpu.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new IOException("the jar holds no wgpu-native library for " + Platform.RESOURCE_PREFIX
                        + "; build it with -Dwgpu.native.platforms=" + Platform.RESOURCE_PREFIX);
            }
            Files.copy(library, file);
        }
        Native.register(JnaWgpu.class, NativeLibrary.getInstance(file.toString()));
    }

    @Override
    public long malloc(long bytes) {
        return Native.malloc(bytes);
    }

    @Override
    public void free(long address) {
        Native.free(address);
    }

    @Override
    public ByteBuffer bytesAt(long address, long size) {
        return new Pointer(address).getByteBuffer(0, size);
    }

    @Override
    public long errorCallback() {
        return addressOf(ON_ERROR);
    }

    @Override
    public long lossCallback() {
        return addressOf(ON_LOSS);
    }

    @Override
    public void requestDevice(long adapter, long descriptor, long request) {
        wgpuAdapterRequestDevice(adapter, descriptor, info(ON_DEVICE, request));
    }

    @Override
    public void mapBuffer(long buffer, long mode, long size, long request) {
        wgpuBufferMapAsync(buffer, mode, 0, size, info(ON_MAP, request));
    }

    @Override
    public int callVulkan(String function, Object... arguments) {
        return VulkanLoader.LIBRARY.getFunction(function).invokeInt(arguments);
    }

    /** Holds the Vulkan loader, since JNA unloads a library that nothing refers to. */
    private static final class VulkanLoader {
        static final NativeLibrary LIBRARY =
                NativeLibrary.getInstance(Platform.isWindows() ? "vulkan-1" : "libvulkan.so.1");
    }

    private static CallbackInfo info(Callback callback, long request) {
        CallbackInfo info = new CallbackInfo();
        info.callback = addressOf(callback);
        info.request = request;
        return info;
    }

    private static long addressOf(Callback callback) {
        return Pointer.nativeValue(CallbackReference.getFunctionPointer(callback));
    }

    private static native long wgpuAdapterRequestDevice(long adapter, long descriptor, CallbackInfo callback);

    private static native long wgpuBufferMapAsync(
            long buffer, long mode, long offset, long size, CallbackInfo callback);

    @Override
    public native int wgpuGetVersion();

    @Override
    public native long wgpuCreateInstance(long descriptor);

    @Override
    public native long wgpuInstanceEnumerateAdapters(long instance, long options, long adapters);

    @Override
    public native void wgpuInstanceProcessEvents(long instance);

    @Override
    public native int wgpuAdapterGetInfo(long adapter, long info);

    @Override
    public native int wgpuAdapterGetLimits(long adapter, long limits);

    @Override
    public native int wgpuAdapterHasFeature(long adapter, int feature);

    @Override
    public native long wgpuDeviceGetQueue(long device);

    @Override
    public native long wgpuDeviceCreateBuffer(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateShaderModule(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateBindGroupLayout(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreatePipelineLayout(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateComputePipeline(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateBindGroup(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateCommandEncoder(long device, long descriptor);

    @Override
    public native long wgpuDeviceCreateQuerySet(long device, long descriptor);

    @Override
    public native float wgpuQueueGetTimestampPeriod(long queue);

    @Override
    public native void wgpuCommandEncoderWriteTimestamp(long encoder, long querySet, int index);

    @Override
    public native void wgpuComputePassEncoderWriteTimestamp(long pass, long querySet, int index);

    @Override
    public native void wgpuCommandEncoderResolveQuerySet(
            long encoder, long querySet, int first, int count, long target, long targetOffset);

    @Override
    public native void wgpuQuerySetRelease(long querySet);

    @Override
    public native long wgpuBufferGetMappedRange(long buffer, long offset, long size);

    @Override
    public native void wgpuBufferUnmap(long buffer);

    @Override
    public native void wgpuCommandEncoderClearBuffer(long encoder, long buffer, long offset, long size);

    @Override
    public native void wgpuCommandEncoderCopyBufferToBuffer(
            long encoder, long source, long sourceOffset, long target, long targetOffset, long size);

    @Override
    public native long wgpuCommandEncoderBeginComputePass(long encoder, long descriptor);

    @Override
    public native long wgpuCommandEncoderFinish(long encoder, long descriptor);

    @Override
    public native void wgpuComputePassEncoderSetPipeline(long pass, long pipeline);

    @Override
    public native void wgpuComputePassEncoderSetBindGroup(
            long pass, int index, long group, long offsetCount, long offsets);

    @Override
    public native void wgpuComputePassEncoderDispatchWorkgroups(long pass, int x, int y, int z);

    @Override
    public native void wgpuComputePassEncoderEnd(long pass);

    @Override
    public native void wgpuQueueSubmit(long queue, long count, long commandBuffers);

    @Override
    public native void wgpuDeviceRelease(long device);

    @Override
    public native void wgpuQueueRelease(long queue);

    @Override
    public native void wgpuBufferRelease(long buffer);

    @Override
    public native void wgpuShaderModuleRelease(long module);

    @Override
    public native void wgpuBindGroupLayoutRelease(long layout);

    @Override
    public native void wgpuPipelineLayoutRelease(long layout);

    @Override
    public native void wgpuComputePipelineRelease(long pipeline);

    @Override
    public native void wgpuBindGroupRelease(long group);

    @Override
    public native void wgpuCommandEncoderRelease(long encoder);

    @Override
    public native void wgpuComputePassEncoderRelease(long pass);

    @Override
    public native void wgpuCommandBufferRelease(long commandBuffer);
}
