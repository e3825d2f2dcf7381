package dev.sparkwebgpu.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.Dialect;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Imitation;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.reflect.UnportableConstructs;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails any test that makes a kernel with an {@link UnportableConstructs unportable construct}. JUnit finds it as a service.
 * It also saves each kernel for bin/test-compilers, if the property {@code sparkwebgpu.kernels} names a folder.
 */
public final class KernelCheck implements AfterEachCallback, AfterAllCallback {
    private static final int WORKGROUP_SIZE = 256;
    private static final Dialect NVIDIA = new Dialect(WORKGROUP_SIZE, Set.of(Capability.values()), Imitation.NONE);
    private static final Map<String, Dialect> SAVED = Map.of(
            "amd",
            new Dialect(
                    WORKGROUP_SIZE,
                    EnumSet.complementOf(EnumSet.of(Capability.DOUBLE_DIVISION, Capability.DOUBLE_ROOT)),
                    Imitation.NONE),
            "metal",
            new Dialect(WORKGROUP_SIZE, Set.of(Capability.INT64, Capability.SUBNORMALS), Imitation.NONE));

    private final Queue<KernelSource> unchecked = new ConcurrentLinkedQueue<>();

    public KernelCheck() {
        GpuDevice.observeKernels(unchecked::add);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        afterEach(context);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        Set<String> found = new TreeSet<>();
        for (KernelSource kernel = unchecked.poll(); kernel != null; kernel = unchecked.poll()) {
            try {
                found.addAll(UnportableConstructs.in(NVIDIA.complete(kernel)));
                save(kernel);
            } catch (WgslException malformed) {
                // Some tests give the device such a source on purpose.
            }
        }
        assertEquals(Set.of(), found);
    }

    private static void save(KernelSource kernel) throws IOException {
        String folder = System.getProperty("sparkwebgpu.kernels");
        if (folder != null) {
            String name = "%08x-%s.wgsl"
                    .formatted(kernel.wgsl().hashCode(), kernel.name().replaceAll("\\W+", "_"));
            for (Map.Entry<String, Dialect> form : SAVED.entrySet()) {
                Files.writeString(
                        Files.createDirectories(Path.of(folder, form.getKey())).resolve(name),
                        form.getValue().complete(kernel));
            }
        }
    }
}
