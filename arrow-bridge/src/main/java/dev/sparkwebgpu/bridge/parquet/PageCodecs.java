package dev.sparkwebgpu.bridge.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's codecs for one file. Snappy and Zstandard are called directly, because Parquet's streams would copy each page twice more.
 * Snappy data pages pass through Parquet's reader still compressed, so that the device can decompress some of them.
 */
public final class PageCodecs implements CompressionCodecFactory {
    private final CompressionCodecFactory parquetCodecs;
    private final boolean deviceDecompresses;
    // True only during readPage. Parquet's own filters read dictionaries through the same codecs, and need them
    // decompressed.
    private boolean isReadingDataPage;
    private @Nullable BytesInput deferredInput;
    private @Nullable PageBody deferredBody;
    private @Nullable ZstdDecompressCtx zstandard;

    public PageCodecs(CompressionCodecFactory parquetCodecs, boolean deviceDecompresses) {
        this.parquetCodecs = parquetCodecs;
        this.deviceDecompresses = deviceDecompresses;
    }

    /** Reads a data page. The caller must get the page's body from {@link #bodyOf} before reading the next page. */
    @Nullable
    DataPage readPage(PageReader pages) {
        deferredBody = null;
        isReadingDataPage = true;
        try {
            return pages.readPage();
        } finally {
            isReadingDataPage = false;
        }
    }

    /** Returns the body of the page that was just read. Codecs other than Snappy usually decompress the page here. */
    PageBody bodyOf(BytesInput input) {
        PageBody body = deferredBody;
        if (body == null) {
            return new PageBody.Plain(Page.bytesOf(input));
        }
        UndecodableException.require(input.equals(deferredInput), "a page that Parquet's reader has changed");
        return body;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return switch (codec) {
            case SNAPPY -> new SnappyChunk();
            case ZSTD -> new ZstandardChunk();
            default -> parquetCodecs.getDecompressor(codec);
        };
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return parquetCodecs.getCompressor(codec);
    }

    @Override
    public void release() {
        parquetCodecs.release();
        Optional.ofNullable(zstandard).ifPresent(ZstdDecompressCtx::close);
        zstandard = null;
    }

    /**
     * Decompresses every page of a column chunk into the same array, which therefore stays in the processor's cache.
     */
    private abstract static class ChunkCodec implements BytesInputDecompressor {
        private byte[] page = new byte[0];

        final byte[] room(int size) {
            page = size > page.length ? new byte[Math.max(size, size + size / 8)] : page;
            return page;
        }

        @Override
        public final void decompress(ByteBuffer input, int packedSize, ByteBuffer output, int size) {
            throw new UndecodableException("pages outside the heap");
        }

        @Override
        public final void release() {}
    }

    private final class ZstandardChunk extends ChunkCodec {
        @Override
        public BytesInput decompress(BytesInput input, int size) {
            zstandard = zstandard == null ? new ZstdDecompressCtx() : zstandard;
            ByteBuffer packed = Page.bytesOf(input);
            byte[] page = isReadingDataPage ? room(size) : new byte[size];
            UndecodableException.require(
                    zstandard.decompressByteArray(page, 0, size, packed.array(), packed.arrayOffset(), packed.limit())
                            == size,
                    "a page of another size than its header says");
            return BytesInput.from(page, 0, size);
        }
    }

    private final class SnappyChunk extends ChunkCodec {
        @Override
        public BytesInput decompress(BytesInput input, int size) {
            PageBody body = size == 0
                    ? new PageBody.Plain(ByteBuffer.allocate(0))
                    : new SnappyBody(
                            Page.bytesOf(input),
                            size,
                            isReadingDataPage ? this::room : byte[]::new,
                            deviceDecompresses);
            if (!isReadingDataPage) {
                return BytesInput.from(body.whole());
            }
            deferredInput = input;
            deferredBody = body;
            return input;
        }
    }
}
