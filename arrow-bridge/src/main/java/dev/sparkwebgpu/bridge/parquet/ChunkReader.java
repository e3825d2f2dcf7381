package dev.sparkwebgpu.bridge.parquet;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.EncodedColumn;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.kernels.op.decode.Runs;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Adds the pages of one column chunk to batches, still encoded. Checks every size and count, because a kernel reads out
 * of bounds silently, and throws {@link UndecodableException} for anything doubtful.
 */
final class ChunkReader implements ColumnSource {

    /** Consumes values, and adds them to the batch. A null batch means that the values are skipped. */
    private interface Values {
        void take(int count, @Nullable EncodedBatch batch, Runs runs);
    }

    private final StoredColumn column;
    private final PageReader pages;
    private final PageCodecs codecs;
    private final int levelsTag;
    private final PlainValues.@Nullable Table dictionary;

    private long nextRow;
    private int entriesLeft;
    private RunReader repetitions = new RunReader(ByteBuffer.allocate(0), 0);
    private RunReader definitions = repetitions;
    private Values values = (count, batch, runs) -> {};

    ChunkReader(StoredColumn column, PageReader pages, PageCodecs codecs) {
        this.column = column;
        this.codecs = codecs;
        this.pages = pages;
        levelsTag = Leaf.tagOf(column.levels());
        DictionaryPage page = pages.readDictionaryPage();
        if (page != null) {
            UndecodableException.require(
                    !column.isBoolean()
                            && (page.getEncoding() == Encoding.PLAIN
                                    || page.getEncoding().usesDictionary()),
                    "a dictionary in an unknown form");
        }
        dictionary = page == null
                ? null
                : new PlainValues(column, Page.copyOf(page.getBytes()))
                        .take(page.getDictionarySize())
                        .oncePerBatch();
    }

    @Override
    public void addRows(long firstRow, int count, EncodedBatch batch, EncodedColumn target) {
        advanceTo(firstRow, null, target);
        UndecodableException.require(nextRow == firstRow, "pages that skip a row");
        advanceTo(firstRow + count, batch, target);
    }

    private void advanceTo(long row, @Nullable EncodedBatch batch, EncodedColumn target) {
        // A list can continue on the next page, so it has ended only when another list starts or the chunk ends.
        while (nextRow < row || (column.isList() && entriesLeft == 0)) {
            if (entriesLeft == 0) {
                long expected = nextRow;
                if (!startPage()) {
                    UndecodableException.require(nextRow == row, "a column with too few rows");
                    return;
                }
                UndecodableException.require(
                        batch == null || expected == row || nextRow == expected, "pages that skip a row");
            }
            long rows = Math.max(row - nextRow, 0);
            int entries = column.isList()
                    ? repetitions.lengthWithZeros(rows, entriesLeft)
                    : (int) Math.min(rows, entriesLeft);
            take(entries, batch, target);
        }
    }

    private void take(int entries, @Nullable EncodedBatch batch, EncodedColumn target) {
        entriesLeft -= entries;
        if (column.isList()) {
            int[] ofRepetition = repetitions.takeLevels(
                    entries, batch, target.repetitions(), 0, column.descriptor().getMaxRepetitionLevel());
            nextRow += ofRepetition[0];
            for (int repetition = 0; batch != null && repetition < ofRepetition.length; repetition++) {
                target.countRepetition(repetition, ofRepetition[repetition]);
            }
        } else {
            nextRow += entries;
        }
        int[] ofLevel = definitions.takeLevels(
                entries, batch, target.levels(), levelsTag, column.levels().size() - 1);
        for (int level = 0; batch != null && level < ofLevel.length; level++) {
            target.countLevel(column.levels().get(level), ofLevel[level]);
        }
        int present = ofLevel[ofLevel.length - 1];
        if (present > 0) {
            values.take(present, batch, target.values());
        }
    }

    private boolean startPage() {
        DataPage stored = codecs.readPage(pages);
        if (stored == null) {
            return false;
        }
        Page page = Page.of(stored, column, codecs);
        entriesLeft = page.entries();
        repetitions = column.repetitions(page.repetitions());
        definitions = column.definitions(page.definitions());
        values = page.body() instanceof SnappyBody body ? compressedValuesOf(page, body) : valuesOf(page);
        // If a filter has skipped pages, each remaining page states the index of its first row.
        Optional<Long> firstRow = stored.getFirstRowIndex();
        if (column.isList() && (nextRow == 0 || firstRow.isPresent())) {
            UndecodableException.require(repetitions.lengthWithZeros(0, 1) == 0, "a list with no beginning");
        }
        UndecodableException.require(firstRow.orElse(nextRow) >= nextRow, "pages that overlap");
        nextRow = firstRow.orElse(nextRow);
        return true;
    }

    /** The device decompresses the page if one batch takes all its values. Otherwise the host does. */
    private Values compressedValuesOf(Page page, SnappyBody body) {
        return (count, batch, runs) -> {
            int valueBytes = body.size() - page.valuesStart();
            boolean takesAll = column.width() > 0
                    ? (long) count * column.width() == valueBytes
                    : entriesLeft == 0 && (long) count * Integer.BYTES <= valueBytes;
            if (batch != null && takesAll && batch.canDecompress(body.elements(), body.size())) {
                runs.addCounting(
                        count,
                        0,
                        batch.addSnappyTable(
                                column.format(), body.elements(), body.size(), valueBytes, count, column.width()));
                values = (more, sameBatch, sameRuns) -> {
                    throw new UndecodableException("a page with too few values");
                };
            } else {
                values = valuesOf(page);
                values.take(count, batch, runs);
            }
        };
    }

    private Values valuesOf(Page page) {
        ByteBuffer bytes = page.values();
        if (column.isBoolean() && (page.encoding() == Encoding.PLAIN || page.encoding() == Encoding.RLE)) {
            return indexes(
                    page.encoding() == Encoding.PLAIN
                            ? RunReader.ofBits(bytes)
                            : new RunReader(Page.afterSize(bytes), 1),
                    batch -> batch.addTable(Format.INDEX, ByteBuffer.allocate(0), 2, 0));
        }
        PrimitiveTypeName type = column.descriptor().getPrimitiveType().getPrimitiveTypeName();
        boolean isInteger = type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64;
        if (page.encoding() == Encoding.DELTA_BINARY_PACKED && isInteger) {
            DeltaNumbers numbers = new DeltaNumbers(bytes, page.entries());
            return wholePage(numbers.count(), batch -> numbers.addTo(batch, column));
        }
        if (page.encoding() == Encoding.BYTE_STREAM_SPLIT
                && column.maySplitBytes()
                && column.width() > 0
                && type != PrimitiveTypeName.INT96) {
            int count = bytes.remaining() / column.width();
            UndecodableException.require(
                    bytes.remaining() == count * column.width() && count == column.countValues(page),
                    "streams of another length than their page's values");
            return wholePage(count, batch -> batch.addSplitTable(column.format(), bytes, column.width()));
        }
        boolean hasDeltas = (page.encoding() == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == PrimitiveTypeName.BINARY)
                || (page.encoding() == Encoding.DELTA_BYTE_ARRAY
                        && (type == PrimitiveTypeName.BINARY || type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY));
        if (page.encoding() == Encoding.PLAIN || hasDeltas) {
            PlainValues plain = new PlainValues(column, hasDeltas ? DeltaTexts.asPlain(page, column.width()) : bytes);
            return (count, batch, runs) -> {
                PlainValues.Table table = plain.take(count);
                if (batch != null) {
                    runs.addCounting(count, 0, table.addTo(batch));
                }
            };
        }
        if (!page.encoding().usesDictionary()) {
            throw new UndecodableException("the encoding " + page.encoding());
        }
        UndecodableException.require(dictionary != null && bytes.hasRemaining(), "indexes with no dictionary or width");
        int width = Byte.toUnsignedInt(bytes.get());
        return indexes(new RunReader(Page.rest(bytes), width), requireNonNull(dictionary));
    }

    /** The values of a page that each batch gets whole, whichever of them it takes. */
    private static Values wholePage(int values, PlainValues.Table page) {
        PlainValues.Table table = page.oncePerBatch();
        AtomicInteger taken = new AtomicInteger();
        return (count, batch, runs) -> {
            int first = taken.getAndAdd(count);
            UndecodableException.require(first + count <= values, "a page with too few values");
            if (batch != null) {
                runs.addCounting(count, first, table.addTo(batch));
            }
        };
    }

    private static Values indexes(RunReader reader, PlainValues.Table table) {
        return (count, batch, runs) -> reader.take(count, batch, runs, batch == null ? 0 : table.addTo(batch));
    }
}
