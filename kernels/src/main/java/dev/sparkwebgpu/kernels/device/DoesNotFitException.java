package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.wgpu.WgpuException;

/** Work that is past a limit of the device, or past its memory. Smaller work may fit. */
public final class DoesNotFitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DoesNotFitException(String operation, String limit, long needed, long allowed) {
        super("%s needs %d, but %s is %d".formatted(operation, needed, limit, allowed));
    }

    public DoesNotFitException(String message) {
        super(message);
    }

    DoesNotFitException(WgpuException outOfMemory) {
        super(outOfMemory.getMessage(), outOfMemory);
    }
}
