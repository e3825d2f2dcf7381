package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.op.FlaggedException;

/** The device cannot compute some rows, so Spark must replay them. The cause says why. */
public final class DeviceFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DeviceFailure(RuntimeException cause) {
        super(cause.getMessage(), cause, false, false);
    }

    /** Whether the rows are at fault, and not the device. */
    public boolean wasFlagged() {
        return getCause() instanceof FlaggedException;
    }

    /** The rows' requests for answers from the host, as bits. */
    int requests() {
        return getCause() instanceof FlaggedException flagged ? flagged.requests() : 0;
    }

    public boolean didNotFit() {
        return getCause() instanceof DoesNotFitException;
    }
}
