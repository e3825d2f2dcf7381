package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The WGSL that does not vary has none of the traps that generated kernels are checked for. */
@Tag("checkout")
class FixedKernelsTest {
    @Test
    void noneHasATrap() throws IOException {
        try (Stream<Path> files = Files.walk(
                Path.of(System.getProperty("sparkwebgpu.docs", "../docs"), "../kernels/src/main/resources"))) {
            // The self-test looks for the traps, and the transposing kernels take remainders of unsigned numbers.
            List<Path> kernels = files.filter(file -> file.toString().matches("(?!.*(self_test|/transpose/)).*\\.wgsl"))
                    .toList();
            assertFalse(kernels.isEmpty());
            for (Path file : kernels) {
                WgslTraps.assertAbsent(new KernelSource(file.toString(), Files.readString(file)));
            }
        }
    }
}
