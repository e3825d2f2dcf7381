package dev.sparkwebgpu.kernels.device;

/** There is no device to use: none was found or could be opened, or it was lost. The message gives the cause. */
public final class NoDeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NoDeviceException(String cause) {
        super(cause);
    }
}
