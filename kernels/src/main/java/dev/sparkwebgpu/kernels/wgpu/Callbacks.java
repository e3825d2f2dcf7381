package dev.sparkwebgpu.kernels.wgpu;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Every callback that wgpu may call. They are static so that none is collected while native code holds it. */
public final class Callbacks {
    private static final int SUCCESS = 1;
    private static final AtomicLong NEXT_REQUEST = new AtomicLong();
    private static final Map<Long, CompletableFuture<Long>> REQUESTS = new ConcurrentHashMap<>();

    // wgpu reports an error on the thread that caused it, while it holds a lock: only record it.
    private static final ThreadLocal<@Nullable String> FIRST_ERROR = new ThreadLocal<>();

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

    private static final DeviceEvent ON_ERROR = (device, kind, message, request, unused) -> recordError(message.text());
    private static final DeviceEvent ON_LOSS = (device, kind, message, request, unused) -> {
        recordError(message.text());
        complete(request, kind + SUCCESS, 0, message);
    };
    private static final DeviceRequest ON_DEVICE =
            (status, device, message, request, unused) -> complete(request, status, device, message);
    private static final BufferMap ON_MAP = (status, message, request, unused) -> complete(request, status, 0, message);

    private Callbacks() {}

    /** Throws the first error that wgpu has reported on this thread since the last check. */
    public static void check(String action) {
        String error = FIRST_ERROR.get();
        if (error != null) {
            FIRST_ERROR.remove();
            throw new WgpuException(action + " failed: " + error.strip());
        }
    }

    /** Forgets an error that was reported while another one was being handled. */
    static void clearError() {
        FIRST_ERROR.remove();
    }

    /** Requests a device. Without an error callback any error would abort the process, so one is always set. */
    static long requestDevice(long adapter, NativeStruct descriptor, CompletableFuture<Long> loss) {
        descriptor
                .putInt(80, CallbackInfo.ALLOW_SPONTANEOUS)
                .putLong(88, addressOf(ON_LOSS))
                .putLong(96, register(loss))
                .putLong(120, addressOf(ON_ERROR));
        CompletableFuture<Long> device = new CompletableFuture<>();
        // wgpu-native answers this request before the call returns.
        Wgpu.wgpuAdapterRequestDevice(adapter, descriptor.address(), info(ON_DEVICE, device));
        return Futures.join(device);
    }

    /** Starts to map a buffer. The result completes on whichever thread processes events next. */
    public static CompletableFuture<Long> map(long buffer, long mode, long size) {
        CompletableFuture<Long> mapped = new CompletableFuture<>();
        Wgpu.wgpuBufferMapAsync(buffer, mode, 0, size, info(ON_MAP, mapped));
        check("Mapping a buffer");
        return mapped;
    }

    private static CallbackInfo info(Callback callback, CompletableFuture<Long> result) {
        CallbackInfo info = new CallbackInfo();
        info.callback = addressOf(callback);
        info.request = register(result);
        return info;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static long register(CompletableFuture<Long> result) {
        long request = NEXT_REQUEST.incrementAndGet();
        REQUESTS.put(request, result);
        result.whenComplete((value, failure) -> REQUESTS.remove(request));
        return request;
    }

    private static void complete(long request, int status, long value, StringView message) {
        CompletableFuture<Long> result = REQUESTS.get(request);
        if (result == null) {
            return;
        }
        if (status == SUCCESS) {
            result.complete(value);
        } else {
            result.completeExceptionally(new WgpuException(message.text().strip()));
        }
    }

    private static void recordError(String message) {
        if (FIRST_ERROR.get() == null) {
            FIRST_ERROR.set(message);
        }
    }

    private static long addressOf(Callback callback) {
        return Pointer.nativeValue(CallbackReference.getFunctionPointer(callback));
    }
}
