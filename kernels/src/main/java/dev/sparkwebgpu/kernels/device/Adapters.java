package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.wgpu.CallScope;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import dev.sparkwebgpu.kernels.wgpu.NativeStruct;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** This machine's adapters, and the choice among them. They are found once, and again after a device is lost. */
public final class Adapters {
    public static final String AUTO = "auto";
    public static final String SOFTWARE = "software";
    static final String VULKAN = "Vulkan";

    /** wgpu's instance, and a handle for each adapter. */
    record Found(long instance, List<Long> handles, List<AdapterInfo> infos) {}

    private static @Nullable Found found;

    private Adapters() {}

    /** Returns all adapters, or throws {@link NoDeviceException} if the native library cannot be loaded. */
    public static List<AdapterInfo> list() {
        return find().infos();
    }

    /** Returns the adapter that a value of {@code spark.webgpu.adapter} names, or throws {@link NoDeviceException}. */
    public static AdapterInfo choose(String setting) {
        return choose(setting, list());
    }

    static AdapterInfo choose(String setting, List<AdapterInfo> adapters) {
        return gpus(setting, adapters).get(0);
    }

    /**
     * The best adapters that a setting allows, which is what the addresses of Spark's {@code gpu} resource count. Throws
     * {@link NoDeviceException} if there is none.
     */
    public static List<AdapterInfo> gpus(String setting, List<AdapterInfo> adapters) {
        if (adapters.isEmpty()) {
            throw new NoDeviceException("no Vulkan, Metal or Direct3D 12 adapter was found; "
                    + "install the GPU's driver, and on Linux the Vulkan loader");
        }
        String wanted = setting.toLowerCase(Locale.ROOT);
        List<AdapterInfo> allowed = adapters.stream()
                .filter(adapter -> matches(wanted, adapter, adapters.size()))
                .toList();
        AdapterInfo best = allowed.stream()
                .min(Comparator.comparing(AdapterInfo::kind).thenComparing(adapter -> !adapter.offersInt64()))
                .orElseThrow(() -> new NoDeviceException(
                        wanted.equals(AUTO)
                                ? "there is no hardware GPU, and a software adapter is slower than Spark "
                                        + "(spark.webgpu.adapter=software uses it anyway); found " + adapters
                                : "no adapter matches spark.webgpu.adapter=" + setting + "; found " + adapters));
        // Windows lists each GPU under two backends, of which Direct3D may have no 64-bit integers.
        return allowed.stream()
                .filter(adapter ->
                        adapter.kind() == best.kind() && adapter.backend().equals(best.backend()))
                .toList();
    }

    private static boolean matches(String wanted, AdapterInfo adapter, int adapterCount) {
        if (wanted.equals(AUTO) || wanted.equals(SOFTWARE)) {
            return adapter.software() == wanted.equals(SOFTWARE);
        }
        // A small number is an index. A larger one, such as 4090, is a part of a name.
        if (wanted.matches("\\d{1,9}") && Integer.parseInt(wanted) < Math.max(adapterCount, 100)) {
            return adapter.index() == Integer.parseInt(wanted);
        }
        return adapter.name().toLowerCase(Locale.ROOT).contains(wanted);
    }

    static synchronized Found find() {
        if (found == null) {
            try {

                found = enumerate(Descriptors.createInstance());
            } catch (WgpuException failure) {
                throw new NoDeviceException(String.valueOf(failure.getMessage()));
            }
        }
        return found;
    }

    /**
     * Makes the next device open on a new wgpu instance. Polling an instance stops at a lost device, and may skip the
     * others.
     */
    static synchronized void forget(long instance) {
        if (found != null && found.instance() == instance) {
            found = null;
        }
    }

    private static Found enumerate(long instance) {
        try (CallScope scope = new CallScope()) {
            // The call takes no capacity, so leave room for adapters that appear between the two calls.
            NativeStruct array = scope.struct(8 * (wgpu().wgpuInstanceEnumerateAdapters(instance, 0, 0) + 64));
            long count = wgpu().wgpuInstanceEnumerateAdapters(instance, 0, array.address());
            List<Long> handles = new ArrayList<>();
            List<AdapterInfo> infos = new ArrayList<>();
            for (int index = 0; index < count; index++) {
                handles.add(array.getLong(8L * index));
                NativeStruct info = scope.struct(88);
                wgpu().wgpuAdapterGetInfo(handles.get(index), info.address());
                infos.add(new AdapterInfo(
                        index,
                        info.getText(40),
                        kind(info.getInt(76)),
                        backend(info.getInt(72)),
                        info.getText(56),
                        NativeDevice.offersInt64(handles.get(index))));
            }
            return new Found(instance, List.copyOf(handles), List.copyOf(infos));
        }
    }

    private static AdapterInfo.Kind kind(int adapterType) {
        return switch (adapterType) {
            case 1 -> AdapterInfo.Kind.DISCRETE;
            case 2 -> AdapterInfo.Kind.INTEGRATED;
            case 3 -> AdapterInfo.Kind.SOFTWARE;
            default -> AdapterInfo.Kind.OTHER;
        };
    }

    private static String backend(int backendType) {
        return switch (backendType) {
            case 4 -> "Direct3D 12";
            case 5 -> "Metal";
            case 6 -> VULKAN;
            default -> "backend " + backendType;
        };
    }
}
