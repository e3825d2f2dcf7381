package dev.sparkwebgpu.bridge.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;

/**
 * A data page of either version, taken apart. Each buffer is little-endian, and starts at index 0. The values are in the
 * body from {@code valuesStart} on, and may still be compressed.
 */
record Page(
        int entries,
        ByteBuffer repetitions,
        ByteBuffer definitions,
        Encoding encoding,
        PageBody body,
        int valuesStart) {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    static Page of(DataPage page, StoredColumn stored, PageCodecs codecs) {
        UndecodableException.require(page.getValueCount() > 0, "a page with no entries");
        if (page instanceof DataPageV2 second) {
            return new Page(
                    page.getValueCount(),
                    bytesOf(second.getRepetitionLevels()),
                    bytesOf(second.getDefinitionLevels()),
                    second.getDataEncoding(),
                    forHostOrDevice(codecs.bodyOf(second.getData()), second.getDataEncoding(), stored),
                    0);
        }
        DataPageV1 first = (DataPageV1) page;
        PageBody body = forHostOrDevice(codecs.bodyOf(first.getBytes()), first.getValueEncoding(), stored);
        ColumnDescriptor column = stored.descriptor();
        ByteBuffer bytes = body instanceof SnappyBody snappy ? justLevels(snappy, column) : rest(body.whole());
        ByteBuffer repetitions = column.getMaxRepetitionLevel() == 0 ? NOTHING : levels(first.getRlEncoding(), bytes);
        ByteBuffer definitions = column.getMaxDefinitionLevel() == 0 ? NOTHING : levels(first.getDlEncoding(), bytes);
        return new Page(
                page.getValueCount(), repetitions, definitions, first.getValueEncoding(), body, bytes.position());
    }

    /** Leaves a page compressed only if it holds plain values other than booleans. The host must parse all other pages. */
    private static PageBody forHostOrDevice(PageBody body, Encoding encoding, StoredColumn column) {
        return body instanceof SnappyBody snappy
                        && snappy.suitsDevice()
                        && encoding == Encoding.PLAIN
                        && !column.isBoolean()
                ? body
                : new PageBody.Plain(body.whole());
    }

    private static ByteBuffer justLevels(SnappyBody body, ColumnDescriptor column) {
        int end = 0;
        for (int most : new int[] {column.getMaxRepetitionLevel(), column.getMaxDefinitionLevel()}) {
            end += most == 0
                    ? 0
                    : Integer.BYTES + body.first(end + Integer.BYTES).getInt(end);
        }
        return body.first(end);
    }

    ByteBuffer values() {
        return rest(rest(body.whole()).position(valuesStart));
    }

    private static ByteBuffer levels(Encoding encoding, ByteBuffer page) {
        UndecodableException.require(encoding == Encoding.RLE, "levels that are not in runs");
        return afterSize(page);
    }

    /** Reads a four-byte size, and returns that many of the following bytes. */
    static ByteBuffer afterSize(ByteBuffer bytes) {
        int size = bytes.remaining() < Integer.BYTES ? -1 : bytes.getInt();
        UndecodableException.require(size >= 0 && size <= bytes.remaining(), "runs that end after their page");
        ByteBuffer taken = rest(bytes).limit(size);
        bytes.position(bytes.position() + size);
        return taken;
    }

    static ByteBuffer rest(ByteBuffer bytes) {
        return bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Copies bytes that must stay valid after the chunk's next page is read. */
    static ByteBuffer copyOf(BytesInput input) {
        ByteBuffer bytes = bytesOf(input);
        return rest(ByteBuffer.allocate(bytes.remaining()).put(bytes).flip());
    }

    static ByteBuffer bytesOf(BytesInput input) {
        try {
            return rest(input.toInputStream().slice(Math.toIntExact(input.size())));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
