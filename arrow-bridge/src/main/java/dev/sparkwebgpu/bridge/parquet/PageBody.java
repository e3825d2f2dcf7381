package dev.sparkwebgpu.bridge.parquet;

import java.nio.ByteBuffer;

/** The part of a page that a codec compresses. */
interface PageBody {
    /**
     * The decompressed bytes, little-endian from index 0. They are valid until this method is called for the chunk's
     * next page.
     */
    ByteBuffer whole();

    record Plain(ByteBuffer whole) implements PageBody {}
}
