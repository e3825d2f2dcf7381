package dev.sparkwebgpu.runtime.replay;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;

/** Why a batch was replayed on the CPU. A stage has a metric for each cause. */
public enum ReplayCause {
    POSSIBLE_ERROR("replaysForErrors", "replays: a row may raise an error"),
    UNUSUAL_VALUE("replaysForValues", "replays: a value that kernels leave to Spark"),
    NO_ROOM("replaysForRoom", "replays: past the device's memory or limits"),
    NO_DEVICE("replaysForDevice", "replays: no usable device");

    private final String metricName;
    private final String label;

    ReplayCause(String metricName, String label) {
        this.metricName = metricName;
        this.label = label;
    }

    public static ReplayCause of(DeviceFailure failure) {
        if (failure.getCause() instanceof FlaggedException flagged) {
            return flagged.has(Flag.ERROR) || flagged.has(Flag.OVERFLOW) ? POSSIBLE_ERROR : UNUSUAL_VALUE;
        }
        return failure.getCause() instanceof DoesNotFitException ? NO_ROOM : NO_DEVICE;
    }

    public String metricName() {
        return metricName;
    }

    public String label() {
        return label;
    }
}
