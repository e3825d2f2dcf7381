package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;
import java.util.regex.Pattern;

/** Finds in generated WGSL what gives wrong answers on a real GPU, and right ones on a software driver. */
final class WgslTraps {
    private static final Pattern REMAINDER = Pattern.compile(".*%.*");
    // Floats are computed as doubles: f32 division is inexact, and f32 subnormals are flushed.
    private static final Pattern SINGLE_PRECISION = Pattern.compile(".*\\bf32\\b.*");
    // A double is a float only between two fences, so the compiler can neither fuse nor rewrite operations.
    private static final Pattern UNFENCED_DOUBLE = Pattern.compile("(?m)^ +let v\\d+ = .*\\bf64\\b.*");

    private static final Pattern SIGN_EXTENSION = Pattern.compile(".*\\bi64\\(v\\d.*");

    private static final Pattern THREE_WAY_COMPARISON = Pattern.compile(".*i32\\([^()]*[<>][^()]*\\) - i32\\(.*");

    private WgslTraps() {}

    static void assertAbsent(KernelSource kernel) {
        String code = kernel.wgsl().replaceAll("//.*", "");
        for (String line : code.lines().toList()) {
            for (Pattern trap :
                    List.of(REMAINDER, SINGLE_PRECISION, UNFENCED_DOUBLE, SIGN_EXTENSION, THREE_WAY_COMPARISON)) {
                assertFalse(trap.matcher(line).matches(), line);
            }
        }
    }
}
