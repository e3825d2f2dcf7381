package dev.sparkwebgpu.bridge.parquet;

/**
 * A file, or a part of one, is broken or uses a form that the kernels cannot decode. Spark's reader then reads it, and
 * raises any error.
 */
public final class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UndecodableException(String cause) {
        super(cause, null, false, false);
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new UndecodableException(otherwise);
        }
    }
}
