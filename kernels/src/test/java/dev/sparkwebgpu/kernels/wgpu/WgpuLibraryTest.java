package dev.sparkwebgpu.kernels.wgpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jna.Platform;
import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WgpuLibraryTest {
    @Test
    void aJarWithoutTheLibrarySaysSo() throws Exception {
        URL[] code = Stream.of(WgpuLibrary.class, Platform.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(code, ClassLoader.getPlatformClassLoader()) {
            @Override
            public URL getResource(String name) {
                return name.contains("wgpu_native") ? null : super.getResource(name);
            }
        }) {
            Method choose = loader.loadClass(Adapters.class.getName()).getDeclaredMethod("choose", String.class);
            choose.setAccessible(true);
            Throwable failure = assertThrows(InvocationTargetException.class, () -> choose.invoke(null, Adapters.AUTO))
                    .getCause();
            assertEquals(NoDeviceException.class.getName(), failure.getClass().getName());
            assertTrue(failure.getMessage().contains("the jar holds no wgpu-native library for"), failure::getMessage);
        }
    }
}
