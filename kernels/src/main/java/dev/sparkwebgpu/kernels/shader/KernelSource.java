package dev.sparkwebgpu.kernels.shader;

import java.util.regex.Pattern;

/** The WGSL of one kernel. Literals and sizes are parameters, so equal structure gives equal source. */
public record KernelSource(String name, String wgsl) {
    private static final Pattern INT64 = Pattern.compile("\\b[iu]64\\b");

    public boolean usesInt64() {
        return INT64.matcher(wgsl).find();
    }
}
