package dev.sparkwebgpu.kernels.shader.reflect;

/** The arithmetic of WGSL's memory layout. */
final class Layout {
    /** The compiler's own limit. It also keeps any product of a size and a length from overflowing. */
    private static final long MAX_TYPE_BYTES = 1 << 30;

    private Layout() {}

    static long roundUp(long alignment, long bytes) {
        return (bytes + alignment - 1) / alignment * alignment;
    }

    /** The distance between two elements of an array of this type. */
    static long stride(WgslType element) {
        return roundUp(element.alignment(), element.size());
    }

    static void checkSize(WgslType type, int line) {
        if (type.size() > MAX_TYPE_BYTES) {
            throw new WgslException(
                    line, type + " takes " + type.size() + " bytes, and the limit for a type is " + MAX_TYPE_BYTES);
        }
    }

    /** Whether the type is, or ends in, a runtime-sized array. */
    static boolean isRuntimeSized(WgslType type) {
        if (type instanceof WgslType.Struct struct) {
            return isRuntimeSized(
                    struct.members().get(struct.members().size() - 1).type());
        }
        return type instanceof WgslType.RuntimeArray;
    }

    /** Refuses a type whose size the source does not give, for a place that needs one. */
    static void requireFixedSize(WgslType type, String place, int line) {
        if (type instanceof WgslType.Opaque || isRuntimeSized(type)) {
            throw new WgslException(line, place + " needs a type of fixed size, which " + type + " is not");
        }
    }
}
