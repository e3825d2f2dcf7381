package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.BorrowedArrays;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Rows as a columnar file stores them: pieces of pages, tables of the pages' values, and runs of indexes into the
 * tables. The rows are decoded in the buffer that they are sent to, so that strings need not move.
 */
public final class EncodedBatch {
    private static final String OPERATION = "A batch of pages";

    private final long mostBytes;
    private final List<EncodedColumn> columns;
    private final PlacedBytes placed;
    private final IntList tables = new IntList();

    private final SnappyPages compressed;
    // For each compressed page, where the tables hold its address. The address is known only when the batch is sealed.
    private final IntList addressesOfCompressed = new IntList();
    private final SizedValues sized = new SizedValues();
    private final PackedPages packed = new PackedPages();
    private int rows;

    /** Adding more than {@code mostBytes}, decoded form included, throws {@link DoesNotFitException}. */
    public EncodedBatch(List<Leaf> leaves, long mostBytes) {
        this.mostBytes = mostBytes;
        placed = new PlacedBytes(mostBytes / 2);
        compressed = new SnappyPages(mostBytes / 2);
        columns = leaves.stream().map(EncodedColumn::new).toList();
        placed.add(ByteBuffer.allocate(DeviceBatch.HEADER_BYTES));
    }

    public EncodedColumn column(int index) {
        return columns.get(index);
    }

    public int rows() {
        return rows;
    }

    /** The byte address that {@link #place} gives next. */
    public int nextAddress() {
        return (int) placed.size();
    }

    /** Lets the batch share these arrays, which must never change, instead of copying the bytes that lie in them. */
    public void mayShare(BorrowedArrays arrays) {
        placed.offer(arrays);
    }

    /** Adds bytes, and returns their address. It is a multiple of 4. */
    public int place(ByteBuffer bytes) {
        int address = nextAddress();
        requireRoom(placed.size() + bytes.remaining());
        placed.add(bytes);
        return address;
    }

    /** Adds a table of values of one width, and returns the tag of runs that index it. */
    public int addTable(Format format, ByteBuffer values, int count, int width) {
        return addTable(format, place(values), count, width, 0);
    }

    /** Adds a table of values that each follow their size. {@code starts} has where each size is, then the end. */
    public int addTable(Format format, ByteBuffer values, ByteBuffer starts) {
        int count = starts.remaining() / Integer.BYTES - 1;
        return addTable(format, place(values), count, 0, place(starts) / Integer.BYTES);
    }

    public boolean canDecompress(ByteBuffer elements, int size) {
        return compressed.allows(elements.remaining(), size);
    }

    /**
     * Adds a table that is the last {@code valueBytes} of a page of Snappy's elements. A width of 0 means that each value
     * follows its size.
     */
    public int addSnappyTable(Format format, ByteBuffer elements, int size, int valueBytes, int count, int width) {
        int address = compressed.add(place(elements), elements.remaining(), size) + size - valueBytes;
        int tag = width > 0
                ? addTable(format, address, count, width, 0)
                : addTable(format, address, count, valueBytes, sized.add(tables.size(), count));
        addressesOfCompressed.add(tag + 1);
        return tag;
    }

    /** Adds a table whose values each differ from the one before by a packed number. decode/expand.wgsl describes the miniblocks. */
    public int addDeltaTable(
            Format format, ByteBuffer page, IntList miniblocks, int perMiniblock, long first, int count, int width) {
        int offset = packed.add(
                count * width,
                tables.size(),
                place(page),
                place(miniblocks.toBytes()) / Integer.BYTES,
                perMiniblock,
                (int) first,
                (int) (first >> Integer.SIZE));
        return addTable(format, offset, count, width, 0);
    }

    /** Adds a table that has the first bytes of all its values, then their second bytes, and so on. */
    public int addSplitTable(Format format, ByteBuffer streams, int width) {
        int offset = packed.add(streams.remaining(), tables.size(), place(streams), 0, 0, 0, 0);
        return addTable(format, offset, streams.remaining() / width, width, 0);
    }

    /** A table that has {@code starts} has no width, and that word may hold the table's size in bytes. */
    private int addTable(Format format, int address, int count, int width, int starts) {
        int tag = tables.size();
        // A run has 24 bits for its tag.
        if (tag >= 1 << 24) {
            throw new DoesNotFitException(OPERATION, "the most words of tables", tag, 1 << 24);
        }
        for (int word : new int[] {format.word(), address, count, width, starts}) {
            tables.add(word);
        }
        return tag;
    }

    /** Adds rows through {@code filler}, which gives each column that many. If it throws, nothing is added. */
    public void addRows(int count, Runnable filler) {
        List<Runnable> marks = columns.stream().map(EncodedColumn::mark).toList();

        int oldTables = tables.size();
        long oldBytes = placed.size();
        int oldCompressed = compressed.count();
        int oldSized = sized.count();
        int oldPacked = packed.count();
        rows += count;
        try {
            filler.run();
            for (int index = 0; index < columns.size(); index++) {
                if (!columns.get(index).agreesWith(columns.get(Math.min(index + 1, columns.size() - 1)))) {
                    throw new IllegalArgumentException("The levels of a nested column contradict each other");
                }
            }
            requireRoom(deviceBytes());
        } catch (RuntimeException failure) {
            marks.forEach(Runnable::run);

            tables.truncate(oldTables);
            placed.truncate(oldBytes);
            compressed.truncate(oldCompressed);
            addressesOfCompressed.truncate(oldCompressed);
            sized.truncate(oldSized);
            packed.truncate(oldPacked);
            rows -= count;
            throw failure;
        }
    }

    private void requireRoom(long bytes) {
        if (bytes > mostBytes) {
            throw new DoesNotFitException(OPERATION, "the largest buffer for this device and budget", bytes, mostBytes);
        }
    }

    /** The bytes that go over the bus. */
    public long encodedBytes() {
        return placed.size()
                + compressed.directoryBytes()
                + packed.directoryBytes()
                + (long) (tables.size() + sized.count()) * Integer.BYTES
                + columns.stream().mapToLong(EncodedColumn::encodedBytes).sum();
    }

    /** The size of the buffer that {@link Decoder#decode} needs. */
    public long deviceBytes() {
        return encodedBytes()
                + compressed.bytes()
                + (long) sized.words() * Integer.BYTES
                + packed.bytes()
                + columns.stream().mapToLong(LeafDecoder::mostBytes).sum();
    }

    /** Ends the batch: adds its tables and runs to its bytes, which the decoder then owns. */
    public Decoder seal() {
        long deviceBytes = deviceBytes();
        Decoder.Pages pages = new Decoder.Pages(
                compressed,
                place(compressed.directory()) / Integer.BYTES,
                sized,
                place(sized.directory()) / Integer.BYTES,
                packed,
                place(packed.directory()) / Integer.BYTES);
        List<LeafDecoder.Placed> runs = columns.stream()
                .map(column -> new LeafDecoder.Placed(
                        column,
                        column.repetitions().place(this),
                        column.levels().place(this),
                        column.values().place(this)))
                .toList();
        // The tables are the last bytes that are sent, and the decompressed pages, their starts and the expanded pages
        // follow them.
        int pagesAddress = nextAddress() + tables.size() * Integer.BYTES;
        for (int page = 0; page < compressed.count(); page++) {
            int at = addressesOfCompressed.get(page);
            tables.set(at, pagesAddress + tables.get(at));
        }
        for (int table = 0; table < sized.count(); table++) {
            int at = sized.tag(table) + 4;
            tables.set(at, (pagesAddress + compressed.bytes()) / Integer.BYTES + tables.get(at));
        }
        for (int page = 0; page < packed.count(); page++) {
            int at = packed.tag(page) + 1;
            tables.set(at, pagesAddress + compressed.bytes() + sized.words() * Integer.BYTES + tables.get(at));
        }
        return new Decoder(rows, runs, place(tables.toBytes()) / Integer.BYTES, placed, pages, deviceBytes);
    }
}
