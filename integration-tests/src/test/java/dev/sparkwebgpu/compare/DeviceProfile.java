package dev.sparkwebgpu.compare;

import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** The limits under which comparisons run. */
public enum DeviceProfile {
    ADAPTERS_OWN(Map.of()),
    WEBGPU_DEFAULTS(Arrays.stream(Limit.values()).collect(Collectors.toMap(limit -> limit, Limit::webGpuDefault))),
    INVOCATIONS_128(
            Map.of(Limit.WORKGROUP_INVOCATIONS, 128L, Limit.WORKGROUP_SIZE_X, 128L, Limit.WORKGROUP_SIZE_Y, 128L));

    @SuppressWarnings("ImmutableEnumChecker") // Map.copyOf
    private final Map<Limit, Long> limits;

    DeviceProfile(Map<Limit, Long> limits) {
        this.limits = Map.copyOf(limits);
    }

    void applyTo(SparkSession session) {
        limits.forEach((limit, value) -> session.conf().set(Setting.keyOf(limit), value));
    }
}
