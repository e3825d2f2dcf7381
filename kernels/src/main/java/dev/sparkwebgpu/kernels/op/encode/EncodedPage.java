package dev.sparkwebgpu.kernels.op.encode;

import java.nio.ByteBuffer;

/**
 * A data page of version 1.
 *
 * @param slots how many entries its levels have, each for a value or a null
 * @param size the bytes of the body before compression
 * @param least in the {@code PLAIN} encoding. It is empty if the page has no values, or Parquet gives them no order
 */
public record EncodedPage(
        int rows,
        int slots,
        int values,
        boolean hasIndexes,
        int size,
        ByteBuffer body,
        ByteBuffer least,
        ByteBuffer greatest) {
    public EncodedPage withBody(ByteBuffer other) {
        return new EncodedPage(rows, slots, values, hasIndexes, size, other, least, greatest);
    }
}
