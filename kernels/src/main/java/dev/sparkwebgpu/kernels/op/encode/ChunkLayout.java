package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.op.encode.HybridRuns.Encoded;
import dev.sparkwebgpu.kernels.op.encode.LeafValues.Measure;
import dev.sparkwebgpu.kernels.op.encode.Pieces.Piece;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Chooses the encoding of each of a leaf's pages, and lists their parts. As in Parquet's own writer, a chunk gives up its
 * dictionary at the page that overfills it, or if its first page is no smaller for it.
 */
final class ChunkLayout {
    private static final int REPETITION_SHIFT = 16;

    private record Draft(
            Measure before, Measure end, boolean hasIndexes, List<Encoded> levels, List<Encoded> numbers) {}

    private final LeafValues values;
    private final List<Draft> drafts = new ArrayList<>();
    private Measure inDictionary = Measure.NONE;
    private boolean isOpen;

    ChunkLayout(LeafValues values, PageLimits limits, HybridRuns runs) {
        this.values = values;
        isOpen = values.dictionary.isOpen();
        Measure before = Measure.NONE;
        for (Measure end : values.measures()) {
            int width = HybridRuns.widthOf(values.dictionary.entries() + end.newEntries() - 1);
            boolean isFirst = values.dictionary.entries() == 0 && drafts.isEmpty();
            isOpen &= values.dictionary.plain().limit() + end.newBytes() <= limits.dictionaryBytes()
                    && !(isFirst && end.newBytes() + (long) end.values() * width / Byte.SIZE >= end.plainBytes());
            inDictionary = isOpen ? end : inDictionary;
            drafts.add(new Draft(before, end, isOpen, levels(before, end, runs), numbers(before, end, width, runs)));
            before = end;
        }
    }

    private List<Encoded> levels(Measure before, Measure end, HybridRuns runs) {
        int repetition = values.leaf.mostRepetition();
        int definition = values.leaf.mostDefinition();
        int first = values.levels + before.slots();
        int slots = end.slots() - before.slots();
        int defined = end.values() - before.values();
        List<Encoded> levels = new ArrayList<>();
        if (repetition > 0) {
            levels.add(runs.runs(first, slots, HybridRuns.widthOf(repetition), REPETITION_SHIFT));
        }
        if (definition > 0) {
            levels.add(
                    defined == slots || (defined == 0 && definition == 1)
                            ? HybridRuns.repeated(defined == 0 ? 0 : definition, HybridRuns.widthOf(definition), slots)
                            : runs.runs(first, slots, HybridRuns.widthOf(definition), 0));
        }
        return levels;
    }

    /** The values of a page, unless they are stored as they lie. */
    private List<Encoded> numbers(Measure before, Measure end, int width, HybridRuns runs) {
        int count = end.values() - before.values();
        if (!isOpen) {
            return values.leaf.form() == StoredLeaf.Form.BOOLEAN
                    ? List.of(runs.booleans(values.plain + before.values(), count))
                    : List.of();
        }

        return List.of(
                new HybridRuns.Literal(new byte[] {(byte) width}),
                width == 0 && count > 0
                        ? HybridRuns.repeated(0, 0, count)
                        : runs.runs(values.indexes + before.values(), count, width, 0));
    }

    /** Adds the body of each page, and returns their places. */
    List<Piece> addBodies(Pieces bodies) {
        List<Piece> places = new ArrayList<>();
        for (Draft page : drafts) {
            int start = bodies.size();
            for (Encoded level : page.levels) {
                bodies.add(ByteBuffer.allocate(Integer.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(level.size())
                        .array());
                level.addTo(bodies);
            }
            page.numbers.forEach(numbers -> numbers.addTo(bodies));
            if (page.numbers.isEmpty()) {
                int skipped = page.before.plainBytes();
                bodies.add(new Piece(values.plain * Integer.BYTES + skipped, page.end.plainBytes() - skipped));
            }
            places.add(new Piece(start, bodies.size() - start));
        }
        return places;
    }

    /**
     * Returns the pages without their bodies, and the grown dictionary. Their buffers are still to be filled.
     *
     * @param places what {@link #addBodies} gave
     * @param reader asks for a piece of scratch to be read into a buffer
     */
    PageEncoder.Chunk chunk(int rows, List<Piece> places, BiConsumer<Piece, ByteBuffer> reader) {
        List<EncodedPage> pages = new ArrayList<>();
        for (Draft page : drafts) {
            ByteBuffer least = ByteBuffer.allocate(page.end.least().size());
            ByteBuffer greatest = ByteBuffer.allocate(page.end.greatest().size());
            reader.accept(page.end.least(), least);
            reader.accept(page.end.greatest(), greatest);
            pages.add(new EncodedPage(
                    Math.min(values.pageRows, rows - pages.size() * values.pageRows),
                    page.end.slots() - page.before.slots(),
                    page.end.values() - page.before.values(),
                    page.hasIndexes,
                    places.get(pages.size()).size(),
                    ByteBuffer.allocate(0),
                    least,
                    greatest));
        }
        ByteBuffer entries = values.dictionary.plain();
        if (inDictionary.newBytes() > 0) {
            ByteBuffer grown = ByteBuffer.allocate(entries.limit() + inDictionary.newBytes())
                    .put(entries.duplicate());
            reader.accept(new Piece(values.addedEntries * Integer.BYTES, inDictionary.newBytes()), grown.slice());
            entries = grown.clear();
        }
        return new PageEncoder.Chunk(
                pages, new Dictionary(entries, values.dictionary.entries() + inDictionary.newEntries(), isOpen));
    }
}
