package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.wgpu.Callbacks;
import dev.sparkwebgpu.kernels.wgpu.NativeStruct;
import dev.sparkwebgpu.kernels.wgpu.Wgpu;
import dev.sparkwebgpu.kernels.wgpu.WgpuLibrary;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.env.Settings;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Stands between the plugin and wgpu-native, with a new device for one session, to watch calls and make them fail. */
final class WatchedDriver implements AutoCloseable {
    enum Fault {
        OUT_OF_MEMORY,
        LOSS,
        NO_ANSWER,
        STUCK_COMPILER
    }

    private static final AtomicInteger DEVICES = new AtomicInteger();

    private final Wgpu real = WgpuLibrary.wgpu();
    private final Set<Object> buffers = ConcurrentHashMap.newKeySet();
    private final List<String> shaders = new CopyOnWriteArrayList<>();
    private final AtomicInteger faults = new AtomicInteger();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final GpuDevice device;

    private volatile Fault fault;
    private volatile BooleanSupplier strikes;

    WatchedDriver(Session session) {
        install((Wgpu) Proxy.newProxyInstance(
                Wgpu.class.getClassLoader(),
                new Class<?>[] {Wgpu.class},
                (proxy, method, arguments) -> call(method, arguments)));
        // A limit that no session has had opens another device.
        session.set(Setting.keyOf(Limit.BINDINGS_PER_GROUP), 100 + DEVICES.incrementAndGet());
        device = Devices.get(Settings.of(session.spark().sessionState().conf()).deviceOptions());
    }

    private static void install(Wgpu library) {
        assertDoesNotThrow(() -> {
            Field loaded = WgpuLibrary.class.getDeclaredField("loaded");
            loaded.setAccessible(true);
            loaded.set(null, library);
        });
    }

    /** From now on, each call that could meet the fault does so if {@code strikes} says so. */
    void inject(Fault fault, BooleanSupplier strikes) {
        this.strikes = strikes;
        this.fault = fault;
    }

    int faults() {
        return faults.get();
    }

    List<String> shaders() {
        return shaders;
    }

    GpuDevice device() {
        return device;
    }

    private Object call(Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        boolean creates = name.startsWith("wgpuDeviceCreate");
        if (creates && strikes(Fault.OUT_OF_MEMORY)) {
            Callbacks.onError("Validation Error: Not enough memory left.");
            return 0L;
        }
        if (creates && strikes(Fault.LOSS)) {
            Callbacks.onError("Validation Error: Parent device is lost");
            return 0L;
        }
        if (name.equals("mapBuffer") && strikes(Fault.NO_ANSWER)) {
            return null;
        }
        if (name.equals("wgpuDeviceCreateShaderModule")) {
            long source = real.bytesAt((long) arguments[1], 8).getLong();
            ByteBuffer view = real.bytesAt(source + 16, 16);
            shaders.add(NativeStruct.text(view.getLong(), view.getLong()));
            if (strikes(Fault.STUCK_COMPILER)) {
                closed.await();
                return 0L;
            }
        }
        if (name.equals("wgpuBufferRelease")) {
            buffers.remove(arguments[0]);
        }
        try {
            Object result = method.invoke(real, arguments);
            if (name.equals("wgpuDeviceCreateBuffer")) {
                buffers.add(result);
            }
            return result;
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }

    private boolean strikes(Fault kind) {
        boolean struck = fault == kind && strikes.getAsBoolean();
        faults.addAndGet(struck ? 1 : 0);
        return struck;
    }

    /** Asserts that the device has released every buffer that it made. */
    @Override
    public void close() {
        closed.countDown();
        try {
            Session.assertNothingIsHeld();
            device.close();
            // The device may have been lost and opened again.
            Devices.closeAll();
        } finally {
            install(real);
        }
        assertEquals(0, buffers.size(), "buffers that were never released");
    }
}
