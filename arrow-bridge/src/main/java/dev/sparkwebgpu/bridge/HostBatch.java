package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Rows on the host, as Arrow vectors. A batch has one owner, who closes it. A batch may have rows but no columns. */
public record HostBatch(List<ColumnType> types, List<FieldVector> vectors, int rows) implements Batch {
    /** The buffers of one column, in Arrow's order. An empty validity buffer means that no value is null. */
    record Node(int length, List<ArrowBuf> buffers) {}

    /**
     * Makes vectors that share the nodes' memory. In {@code nodes}, each list and struct is followed by its children.
     */
    static HostBatch over(List<ColumnType> types, int rows, List<Node> nodes, BufferAllocator allocator) {
        Iterator<Node> remaining = nodes.iterator();
        return assemble(types, rows, allocator, (column, vector) -> load(vector, remaining));
    }

    private static void load(FieldVector vector, Iterator<Node> nodes) {
        Node node = nodes.next();
        // A null count of 0 is safe, because Arrow uses the count only if there is no validity buffer.
        vector.loadFieldBuffers(new ArrowFieldNode(node.length(), 0), node.buffers());
        vector.getChildrenFromFields().forEach(child -> load(child, nodes));
    }

    /** Whether a vector can be a column of this type as it is. Names do not count, since Arrow renames a list's elements. */
    public static boolean isOfType(FieldVector vector, ColumnType type) {
        List<FieldVector> children = vector.getChildrenFromFields();
        return vector.getField().getType().equals(ArrowFields.arrowType(type))
                && children.size() == type.children().size()
                && IntStream.range(0, children.size())
                        .allMatch(child ->
                                isOfType(children.get(child), type.children().get(child)));
    }

    @Override
    public Load load() {
        return new Upload(this);
    }

    @Override
    public List<Batch> halves(BufferAllocator allocator) {
        return rows < 2
                ? List.of()
                : List.of(slice(0, rows / 2, allocator), slice(rows / 2, rows - rows / 2, allocator));
    }

    /** A view of the first columns. Do not close the view. */
    public HostBatch firstColumns(int count) {
        return new HostBatch(types.subList(0, count), vectors.subList(0, count), rows);
    }

    /** A view of some columns. Do not close the view. */
    public HostBatch columns(List<Integer> numbers) {
        return new HostBatch(
                numbers.stream().map(types::get).toList(),
                numbers.stream().map(vectors::get).toList(),
                rows);
    }

    public long bytes() {
        return vectors.stream().mapToLong(FieldVector::getBufferSize).sum();
    }

    /** How many values, lists and structs there are, at all depths. */
    public long valueCount() {
        return valueCount(vectors);
    }

    private static long valueCount(List<FieldVector> vectors) {
        return vectors.stream()
                .mapToLong(vector -> vector.getValueCount() + valueCount(vector.getChildrenFromFields()))
                .sum();
    }

    /** A view of the first rows, for reading on the host only. Do not close the view. */
    public HostBatch firstRows(int count) {
        return new HostBatch(types, vectors, count);
    }

    /** Returns some of the rows as a batch of their own. */
    public HostBatch slice(int first, int count, BufferAllocator allocator) {
        return assemble(
                types,
                count,
                allocator,
                (column, vector) -> vectors.get(column).makeTransferPair(vector).splitAndTransfer(first, count));
    }

    private static HostBatch assemble(
            List<ColumnType> types, int rows, BufferAllocator allocator, BiConsumer<Integer, FieldVector> filler) {
        List<FieldVector> vectors = new ArrayList<>();
        try {
            for (int column = 0; column < types.size(); column++) {
                vectors.add(ArrowFields.of("c" + column, types.get(column)).createVector(allocator));
                filler.accept(column, vectors.get(column));
            }
        } catch (RuntimeException | Error failure) {
            vectors.forEach(FieldVector::close);
            throw failure;
        }
        return new HostBatch(types, List.copyOf(vectors), rows);
    }

    @Override
    public void close() {
        vectors.forEach(FieldVector::close);
    }
}
