package dev.sparkwebgpu.bridge.parquet;

/** A file, or a part of one, that is broken or that the kernels cannot decode. Spark's reader must decide which. */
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
