package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What differs between the WGSL of two devices: some constants, and which operations on doubles use integers. */
public record Dialect(int workgroupSize, Set<Capability> capabilities, Imitation imitation) {
    /** Each is the capability of a function that kernels call as {@code raw_NAME}. */
    static final Map<Capability, String> OPERATIONS = new EnumMap<>(Map.of(
            Capability.DOUBLE_ADDITION, "add",
            Capability.DOUBLE_MULTIPLICATION, "multiply",
            Capability.DOUBLE_DIVISION, "divide",
            Capability.DOUBLE_ROOT, "sqrt"));

    // Java leaves the sign of a new NaN to the processor, and x86 and Arm differ.
    private static final boolean NEW_NAN_IS_NEGATIVE = Double.doubleToRawLongBits(Math.sqrt(-1)) < 0;

    /** The whole module for one of this project's kernels. */
    public String complete(KernelSource kernel) {
        Map<String, String> functions = new HashMap<>();
        OPERATIONS.forEach((operation, name) -> functions.put("raw_" + name, providerOf(operation) + name));
        return WgslLibrary.bind(kernel, functions)
                + """
                const WORKGROUP_SIZE = %su;
                const FLUSHES_SUBNORMALS = %b;
                const NEW_NAN_IS_NEGATIVE = %b;
                """.formatted(workgroupSize, !capabilities.contains(Capability.SUBNORMALS), NEW_NAN_IS_NEGATIVE);
    }

    private String providerOf(Capability operation) {
        if (!capabilities.contains(operation)) {
            return "integer_";
        }
        return operation == Capability.DOUBLE_DIVISION && imitation == Imitation.INEXACT_DIVISION
                ? "hardware_inexact_"
                : "hardware_";
    }
}
