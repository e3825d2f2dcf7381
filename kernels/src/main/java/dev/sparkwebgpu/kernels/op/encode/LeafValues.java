package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf.Form;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One leaf of a batch in scratch: its levels, its {@code PLAIN} values, their indexes in its dictionary, and a measure of each page. */
@SuppressWarnings("EnumOrdinal") // The kernels' constants are made of the same numbers.
final class LeafValues {
    private static final String SHARED_WORDS = WgslLibrary.resource("encode/shared_words.wgsl");
    private static final KernelSource LEAF = kernel("leaf", SHARED_WORDS);
    private static final KernelSource DICTIONARY = kernel("dictionary", SHARED_WORDS);
    private static final KernelSource MEASURE_PAGES = kernel("measure_pages", "");
    static final List<KernelSource> KERNELS = List.of(LEAF, DICTIONARY, MEASURE_PAGES);

    private static final int COUNT_SLOTS = 0;
    private static final int WRITE_LEVELS = 1;
    private static final int WRITE_VALUES = 2;
    private static final int WRITE_TEXT = 3;
    private static final int DICTIONARY_STEPS = 3;
    private static final int MEASURE_WORDS = 9;

    /** What the pages up to the end of one hold. {@code least} and {@code greatest} are that page's own. */
    record Measure(
            int slots,
            int values,
            int plainBytes,
            int newEntries,
            int newBytes,
            Pieces.Piece least,
            Pieces.Piece greatest) {
        static final Measure NONE = new Measure(0, 0, 0, 0, 0, new Pieces.Piece(0, 0), new Pieces.Piece(0, 0));
    }

    // Word addresses in scratch.
    final int levels;
    final int plain;
    final int indexes;
    final int addedEntries;

    final StoredLeaf leaf;
    final Dictionary dictionary;
    final int pageRows;

    private final RowSlice slice;
    private final Arena scratch;
    private final int[] path;
    private final int mostValues;
    private final int mostBytes;
    private final int mostSlots;
    private final int ranks;
    private final int offsets;
    private final ByteBuffer measures;

    /** Records the kernels. The measures can be read once the device has been waited for. */
    LeafValues(RowSlice slice, StoredLeaf leaf, Dictionary dictionary, PageLimits limits) {
        this.slice = slice;
        this.leaf = leaf;
        this.dictionary = dictionary;
        scratch = slice.scratch();
        path = new int[4 * StoredLeaf.MOST_DEPTH];
        ColumnLayout values = layoutAt(leaf.path().size() - 1);
        mostValues = values.length();
        long bytes =
                isText() ? values.byteCount() + (long) Integer.BYTES * mostValues : (long) leaf.width() * mostValues;
        plain = zeros(Sizes.ceilDiv(bytes, Integer.BYTES) + 1);
        mostBytes = (int) bytes;
        mostSlots = mostValues
                + IntStream.range(0, leaf.path().size())
                        .filter(depth -> leaf.path().get(depth).isList())
                        .map(depth -> layoutAt(depth).length())
                        .sum();
        pageRows = (int)
                Math.max(1, Math.min(limits.pageRows(), (long) limits.pageBytes() * slice.rows() / Math.max(bytes, 1)));
        int pages = (int) Sizes.ceilDiv(slice.rows(), pageRows);
        int room = Math.min(limits.dictionaryBytes() - dictionary.plain().limit(), mostBytes);
        levels = scratch.allocate(mostSlots);
        indexes = scratch.allocate(dictionary.isOpen() ? mostValues : 0);
        addedEntries = zeros(dictionary.isOpen() ? room / Integer.BYTES + 2 : 0);
        int mark = scratch.mark();
        ranks = zeros(mostSlots + 1L);
        offsets = isText() ? zeros(mostValues + 1L) : 0;
        int rowSlots = countSlots();
        writeValues(rowSlots);
        int numbers = dictionary.isOpen() ? zeros(mostValues + 1L) : 0;
        int entryOffsets = dictionary.isOpen() ? zeros(mostValues + 1L) : 0;
        if (dictionary.isOpen()) {
            number(numbers, entryOffsets, room);
        }
        int measured = scratch.allocate((long) pages * MEASURE_WORDS);
        onScratch(
                MEASURE_PAGES,
                (long) pages * slice.device().limits().workgroupSize(),
                Cells.parameters(13).put(new int[] {
                    plain,
                    leaf.width(),
                    offsets,
                    0,
                    leaf.form().ordinal(),
                    slice.rows(),
                    pageRows,
                    pages,
                    rowSlots,
                    ranks,
                    numbers,
                    entryOffsets,
                    measured
                }));
        measures = ByteBuffer.allocate(pages * MEASURE_WORDS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        slice.commands().read(scratch.since(measured), measures);
        scratch.release(mark);
    }

    private static KernelSource kernel(String name, String more) {
        return Cells.kernel(
                "encode/" + name,
                WgslLibrary.resource("encode/plain.wgsl")
                        + more
                        + "const BAD_VALUE = %s;\nconst MOST_DEPTH = %s;\n"
                                .formatted(Flag.BAD_VALUE.wgsl(), StoredLeaf.MOST_DEPTH)
                        + Stream.of(Form.values())
                                .map(form -> "const %s = %su;\n".formatted(form, form.ordinal()))
                                .collect(Collectors.joining()));
    }

    private boolean isText() {
        return leaf.form() == Form.SIZED;
    }

    private ColumnLayout layoutAt(int depth) {
        return slice.batch().columns().get(leaf.path().get(depth).column());
    }

    private int zeros(long words) {
        int address = scratch.allocate(words);
        slice.commands().clear(scratch.since(address));
        return address;
    }

    private void sum(int address, int count) {
        PrefixSum.record(slice.device(), slice.commands(), scratch, address, count);
    }

    /** Fills the path from the leaf upwards. Returns the sums of the rows' slots, or 0 if each row has one. */
    private int countSlots() {
        int sums = 0;
        for (int depth = leaf.path().size() - 1; depth >= 0; depth--) {
            StoredLeaf.Node node = leaf.path().get(depth);
            ColumnLayout layout = layoutAt(depth);
            int offsetsOfList = node.isList() ? (int) (layout.values() / Integer.BYTES) : 0;
            System.arraycopy(
                    new int[] {(int) (layout.validity() / Integer.BYTES), offsetsOfList, sums, node.isOptional() ? 1 : 0
                    },
                    0,
                    path,
                    4 * depth,
                    4);
            boolean isRowOrElement = depth == 0 || leaf.path().get(depth - 1).isList();
            if (isRowOrElement && leaf.path().stream().skip(depth).anyMatch(StoredLeaf.Node::isList)) {
                sums = scratch.allocate(layout.length() + 1L);
                onLeaf(COUNT_SLOTS, layout.length(), depth, sums, 0);
                sum(sums, layout.length());
            }
        }
        return sums;
    }

    private void writeValues(int rowSlots) {
        onLeaf(WRITE_LEVELS, mostSlots, 0, rowSlots, 0);
        sum(ranks, mostSlots);
        int sources = scratch.allocate(isText() ? mostValues : 0);
        onLeaf(WRITE_VALUES, mostSlots, 0, rowSlots, sources);
        if (isText()) {
            sum(offsets, mostValues);
            onLeaf(WRITE_TEXT, (int) Sizes.ceilDiv(mostBytes, Integer.BYTES), 0, rowSlots, sources);
        }
        scratch.release(sources);
    }

    private void onLeaf(int step, int count, int firstNode, int rowSlots, int sources) {
        slice.dispatch(
                LEAF,
                count,
                Cells.parameters(20 + path.length)
                        .put(new Cells.Column(leaf.type(), layoutAt(leaf.path().size() - 1)).words())
                        .put(new int[] {
                            plain,
                            leaf.width(),
                            offsets,
                            0,
                            step,
                            count,
                            firstNode,
                            leaf.path().size(),
                            slice.rows(),
                            rowSlots,
                            levels,
                            ranks,
                            leaf.form().ordinal(),
                            sources,
                            (int) leaf.earliest(),
                            (int) (leaf.earliest() >> Integer.SIZE)
                        })
                        .put(path));
    }

    private void number(int numbers, int entryOffsets, int room) {
        int known = Pieces.upload(slice.commands(), scratch, dictionary.plain());
        int knownOffsets = isText()
                ? Pieces.upload(
                        slice.commands(), scratch, dictionary.textOffsets().toBytes())
                : 0;
        long entries = (long) dictionary.entries() + mostValues;
        long slots = Sizes.nextPowerOfTwo(2 * entries);
        int table = zeros(slots);
        for (int step = 0; step < DICTIONARY_STEPS; step++) {
            if (step == DICTIONARY_STEPS - 1) {
                sum(numbers, mostValues);
                sum(entryOffsets, mostValues);
            }
            onScratch(DICTIONARY, entries, Cells.parameters(18).put(new int[] {
                known,
                leaf.width(),
                knownOffsets,
                0,
                plain,
                leaf.width(),
                offsets,
                0,
                step,
                dictionary.entries(),
                ranks + mostSlots,
                table,
                (int) slots - 1,
                indexes,
                numbers,
                entryOffsets,
                addedEntries,
                room
            }));
        }
    }

    private void onScratch(KernelSource kernel, long invocations, IntBuffer parameters) {
        slice.commands().dispatch(slice.device().kernel(kernel), invocations, parameters.array(), scratch.buffer());
    }

    List<Measure> measures() {
        List<Measure> pages = new ArrayList<>();
        for (IntBuffer words = measures.asIntBuffer(); words.hasRemaining(); ) {
            pages.add(new Measure(
                    words.get(),
                    words.get(),
                    words.get(),
                    words.get(),
                    words.get(),
                    new Pieces.Piece(words.get(), words.get()),
                    new Pieces.Piece(words.get(), words.get())));
        }
        return pages;
    }
}
