package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.kernels.op.encode.Dictionary;
import dev.sparkwebgpu.kernels.op.encode.EncodedPage;
import dev.sparkwebgpu.kernels.op.encode.PageEncoder;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf.Form;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** A row group that the device encodes, a batch at a time. A batch that fails leaves it as it was. */
final class DeviceRowGroup implements RowGroup {
    private final List<ColumnDescriptor> columns;
    private final List<StoredLeaf> leaves;
    private final WriteOptions options;
    private final BytesInputCompressor compressor;
    private final List<List<EncodedPage>> pages;
    private List<Dictionary> dictionaries;
    private long rows;
    private long pageBytes;

    DeviceRowGroup(MessageType schema, List<StoredLeaf> leaves, WriteOptions options, BytesInputCompressor compressor) {
        this.leaves = leaves;
        this.options = options;
        this.compressor = compressor;
        columns = schema.getColumns();
        pages = Stream.<List<EncodedPage>>generate(ArrayList::new)
                .limit(leaves.size())
                .toList();
        // Version 1 of the format has no dictionaries for these two forms.
        dictionaries = IntStream.range(0, leaves.size())
                .mapToObj(leaf -> Dictionary.empty(options.properties().isDictionaryEnabled(columns.get(leaf))
                        && leaves.get(leaf).form() != Form.BOOLEAN
                        && leaves.get(leaf).form() != Form.BIG_ENDIAN))
                .toList();
    }

    /** Throws {@link DeviceFailure} if the device cannot encode the batch, which has this many values and lists. */
    void add(Batch batch, long values, StageTask task) throws IOException {
        boolean usesSnappy = options.codec() == CompressionCodecName.SNAPPY;
        List<PageEncoder.Chunk> chunks = new ArrayList<>();
        task.runOnce(
                new PageEncoder(leaves, dictionaries, options.limits(), usesSnappy, values, chunks::addAll), batch);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            for (EncodedPage page : chunks.get(leaf).pages()) {
                EncodedPage stored = usesSnappy ? page : page.withBody(compressed(page.body()));
                pages.get(leaf).add(stored);
                pageBytes += stored.body().limit();
            }
        }
        dictionaries = chunks.stream().map(PageEncoder.Chunk::dictionary).toList();
        rows += batch.rows();
    }

    /** The compressor reuses its buffer. */
    private ByteBuffer compressed(ByteBuffer bytes) throws IOException {
        BytesInput packed = compressor.compress(BytesInput.from(bytes.duplicate()));
        ByteArrayOutputStream copy = new ByteArrayOutputStream(Math.toIntExact(packed.size()));
        packed.writeAllTo(copy);
        return ByteBuffer.wrap(copy.toByteArray());
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long bytes() {
        return pageBytes
                + dictionaries.stream()
                        .mapToLong(dictionary -> dictionary.plain().limit())
                        .sum();
    }

    @Override
    @SuppressWarnings("deprecation") // Version 1 of the format has these names for its encodings.
    public void writeTo(ParquetFileWriter file) throws IOException {
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            ColumnDescriptor column = columns.get(leaf);
            Dictionary dictionary = dictionaries.get(leaf);
            file.startColumn(
                    column,
                    pages.get(leaf).stream().mapToLong(EncodedPage::slots).sum(),
                    options.codec());
            if (dictionary.entries() > 0) {
                file.writeDictionaryPage(new DictionaryPage(
                        bytesOf(compressed(dictionary.plain())),
                        dictionary.plain().limit(),
                        dictionary.entries(),
                        Encoding.PLAIN_DICTIONARY));
            }
            for (EncodedPage page : pages.get(leaf)) {
                file.writeDataPage(
                        page.slots(),
                        page.size(),
                        bytesOf(page.body()),
                        statistics(page, column.getPrimitiveType()),
                        page.rows(),
                        column.getMaxRepetitionLevel() > 0 ? Encoding.RLE : Encoding.BIT_PACKED,
                        column.getMaxDefinitionLevel() > 0 ? Encoding.RLE : Encoding.BIT_PACKED,
                        page.hasIndexes() ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
            }
            file.endColumn();
        }
    }

    @SuppressWarnings(
            "ByteBufferBackingArray") // Parquet would copy a buffer in small steps, but writes an array at once.
    private static BytesInput bytesOf(ByteBuffer whole) {
        return BytesInput.from(whole.array());
    }

    private static Statistics<?> statistics(EncodedPage page, PrimitiveType type) {
        Statistics<?> statistics = Statistics.createStats(type);
        statistics.incrementNumNulls(page.slots() - page.values());
        for (ByteBuffer bound :
                page.least().hasRemaining() ? List.of(page.least(), page.greatest()) : List.<ByteBuffer>of()) {
            ByteBuffer plain = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
            switch (type.getPrimitiveTypeName()) {
                case BOOLEAN -> statistics.updateStats(plain.getInt() != 0);
                case INT32 -> statistics.updateStats(plain.getInt());
                case INT64 -> statistics.updateStats(plain.getLong());
                case FLOAT -> statistics.updateStats(plain.getFloat());
                case DOUBLE -> statistics.updateStats(plain.getDouble());
                case BINARY -> statistics.updateStats(Binary.fromConstantByteBuffer(plain.position(Integer.BYTES)));
                case FIXED_LEN_BYTE_ARRAY, INT96 -> statistics.updateStats(Binary.fromConstantByteBuffer(plain));
            }
        }
        return statistics;
    }
}
