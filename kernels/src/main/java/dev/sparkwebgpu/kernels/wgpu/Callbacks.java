package dev.sparkwebgpu.kernels.wgpu;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Handles wgpu's callbacks: errors are kept for the thread that caused them, and answers complete futures. */
public final class Callbacks {
    public static final int ALLOW_SPONTANEOUS = 3;
    private static final int SUCCESS = 1;
    private static final AtomicLong NEXT_REQUEST = new AtomicLong();
    private static final Map<Long, CompletableFuture<Long>> REQUESTS = new ConcurrentHashMap<>();

    // wgpu reports an error on the thread that caused it, while it holds a lock: only record it.
    private static final ThreadLocal<@Nullable String> FIRST_ERROR = new ThreadLocal<>();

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
                .putInt(80, ALLOW_SPONTANEOUS)
                .putLong(88, wgpu().lossCallback())
                .putLong(96, register(loss))
                .putLong(120, wgpu().errorCallback());
        CompletableFuture<Long> device = new CompletableFuture<>();
        // wgpu-native answers this request before the call returns.
        wgpu().requestDevice(adapter, descriptor.address(), register(device));
        return Futures.join(device);
    }

    /** Starts to map a buffer. The result completes on whichever thread processes events next. */
    public static CompletableFuture<Long> map(long buffer, long mode, long size) {
        CompletableFuture<Long> mapped = new CompletableFuture<>();
        wgpu().mapBuffer(buffer, mode, size, register(mapped));
        check("Mapping a buffer");
        return mapped;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static long register(CompletableFuture<Long> result) {
        long request = NEXT_REQUEST.incrementAndGet();
        REQUESTS.put(request, result);
        result.whenComplete((value, failure) -> REQUESTS.remove(request));
        return request;
    }

    public static void onLoss(long request, String message) {
        onError(message);
        onAnswer(request, SUCCESS + 1, 0, message);
    }

    public static void onAnswer(long request, int status, long value, String message) {
        CompletableFuture<Long> result = REQUESTS.get(request);
        if (result == null) {
            return;
        }
        if (status == SUCCESS) {
            result.complete(value);
        } else {
            result.completeExceptionally(new WgpuException(message.strip()));
        }
    }

    public static void onError(String message) {
        if (FIRST_ERROR.get() == null) {
            FIRST_ERROR.set(message);
        }
    }
}
