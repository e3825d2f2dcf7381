package dev.sparkwebgpu.kernels.wgpu;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads wgpu-native from the jar, once. */
public final class WgpuLibrary {
    // Struct layouts change between versions, so no other version is safe to call.
    private static final int VERSION = 0x1b000400;

    private static boolean loaded;

    private WgpuLibrary() {}

    /** Makes {@link Wgpu} callable, or throws a {@link WgpuException} that says why it is not. */
    public static synchronized void load() {
        if (loaded) {
            return;
        }
        try {
            unpackAndRegister();
        } catch (IOException | LinkageError failure) {
            throw new WgpuException("the wgpu-native library could not be loaded: " + failure);
        }
        if (Wgpu.wgpuGetVersion() != VERSION) {
            throw new WgpuException("the jar holds wgpu-native version %#x, but needs %#x (27.0.4.0)"
                    .formatted(Wgpu.wgpuGetVersion(), VERSION));
        }
        loaded = true;
    }

    private static void unpackAndRegister() throws IOException {
        String name = System.mapLibraryName("wgpu_native");
        String resource = "/dev/sparkwebgpu/native/" + Platform.RESOURCE_PREFIX + "/" + name;
        try (InputStream library = WgpuLibrary.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new WgpuException("the jar holds no wgpu-native library for " + Platform.RESOURCE_PREFIX
                        + "; build it on this platform");
            }
            // A new temporary folder is its owner's alone, so no other user can swap the file.
            Path folder = Files.createTempDirectory("spark-webgpu");
            Path file = folder.resolve(name);
            folder.toFile().deleteOnExit();
            file.toFile().deleteOnExit();
            Files.copy(library, file);
            Native.register(Wgpu.class, NativeLibrary.getInstance(file.toString()));
        }
    }
}
