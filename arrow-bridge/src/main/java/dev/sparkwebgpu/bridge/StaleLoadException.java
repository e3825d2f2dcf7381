package dev.sparkwebgpu.bridge;

/** A cached column was evicted after a load had planned to use it. The batch's next load uploads every column. */
final class StaleLoadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StaleLoadException() {
        super(null, null, false, false);
    }
}
