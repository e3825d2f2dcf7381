package dev.sparkwebgpu.kernels.wgpu;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads wgpu-native from the jar, once. */
public final class WgpuLibrary {
    // Struct layouts change between versions, so no other version is safe to call.
    private static final int VERSION = 0x1b000400;
    private static final String JNA_FOLDER = "jna.tmpdir";

    private static volatile @Nullable Wgpu loaded;

    private WgpuLibrary() {}

    /** Returns the library, or throws a {@link WgpuException} that says why it cannot be loaded. */
    public static Wgpu wgpu() {
        Wgpu library = loaded;
        return library == null ? load() : library;
    }

    private static synchronized Wgpu load() {
        Wgpu library = loaded;
        if (library == null) {
            Path parent = Path.of(System.getProperty(JNA_FOLDER, System.getProperty("java.io.tmpdir")));
            try {
                library = loadUnder(parent);
            } catch (IOException | ReflectiveOperationException | LinkageError failure) {
                throw new WgpuException(
                        ("the wgpu-native library could not be loaded: %s. It is unpacked in %s, which must be writable,"
                                        + " have 12 MB free and not be mounted noexec; -D%s names another folder")
                                .formatted(
                                        failure instanceof InvocationTargetException ? failure.getCause() : failure,
                                        parent,
                                        JNA_FOLDER));
            }
            if (library.wgpuGetVersion() != VERSION) {
                throw new WgpuException("the jar holds wgpu-native version %#x, but needs %#x (27.0.4.0)"
                        .formatted(library.wgpuGetVersion(), VERSION));
            }
            loaded = library;
        }
        return library;
    }

    private static Wgpu loadUnder(Path parent) throws IOException, ReflectiveOperationException {
        // A new temporary folder is its owner's alone, so no other user can swap a file in it.
        Path folder = Files.createTempDirectory(parent, "spark-webgpu");
        Path file = folder.resolve(System.mapLibraryName("wgpu_native"));
        // Left to itself, JNA may unpack its own library into a folder that anyone could have made.
        String usersFolder = System.setProperty(JNA_FOLDER, folder.toString());
        try {
            return new JnaLoader().binding().getConstructor(Path.class).newInstance(file);
        } finally {
            System.getProperties().compute(JNA_FOLDER, (key, ours) -> usersFolder);
            // Delete the files at once, so that a killed process leaves nothing behind. Windows keeps a file that is in
            // use.
            try (Stream<Path> unpacked = Files.list(folder)) {
                unpacked.forEach(each -> each.toFile().delete());
            }
            folder.toFile().delete();
        }
    }
}
