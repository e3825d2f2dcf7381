package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.ZoneTable;

/**
 * Conversions between instants and the readings of a wall clock. {@code $0} is a {@link ZoneTable}, and {@code $1} the
 * timestamp. Where a reading occurred twice, {@code $2} is the offset to prefer.
 */
final class Zones {
    static final WgslFunction OFFSET = lookUp("zone_offset($0, $1)");
    static final WgslFunction READING = lookUp("$1 + zone_offset($0, $1)");
    static final WgslFunction INSTANT =
            lookUp("zone_instant($0, $1, $2, false)").mayFail();
    static final WgslFunction START_OF_DAY =
            lookUp("zone_instant($0, $1, $2, true)").mayFail();

    private Zones() {}

    private static WgslFunction lookUp(String value) {
        return WgslFunction.of(value)
                .doubtIf(Flag.BAD_VALUE, "timestamp_is_extreme($1)")
                .withCodeSize(8);
    }
}
