package dev.sparkwebgpu.kernels.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.TestDevices;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * For bin/test-compilers: compiles the WGSL files that standard input lists. Mesa saves each module in a folder, from which
 * it is moved up under its kernel's name.
 */
public final class SaveSpirv {
    private static final long STACK_BYTES = 256 << 20;

    private SaveSpirv() {}

    public static void main(String[] arguments) throws Exception {
        FutureTask<Void> work = new FutureTask<>(SaveSpirv::compileAll);
        new Thread(null, work, "compiler", STACK_BYTES).start();
        work.get();
    }

    private static Void compileAll() throws IOException {
        Path latest = Path.of(System.getenv("MESA_SPIRV_DUMP_PATH"));
        try (NativeDevice device = new NativeDevice(Adapters.choose(Adapters.SOFTWARE), TestDevices.options())) {
            for (String file : new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .toList()) {
                List<Path> before = filesIn(latest);
                Kernel.compile(device, file, Files.readString(Path.of(file)), false);
                Path saved = filesIn(latest).stream()
                        .filter(module -> !before.contains(module))
                        .findFirst()
                        .orElseThrow();
                Files.move(saved, latest.resolveSibling(Path.of(file).getFileName() + ".spv"));
            }
        }
        return null;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
