package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import io.netty.util.internal.PlatformDependent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/**
 * Appends values to one column in Arrow's layout. For speed, the caller writes each value directly to a returned
 * address, which is valid until the next call.
 */
public final class ColumnBuilder {
    private final ColumnType type;
    private final int width;
    private final GrowingBuffer validity;
    private final GrowingBuffer values;
    private final GrowingBuffer text;
    private final List<ColumnBuilder> children;
    private int length;
    // The validity bitmap is filled only as far as the last null.
    private long validityBytes;
    private int textBytes;

    ColumnBuilder(ColumnType type, BufferAllocator allocator) {
        this.type = type;
        width = type instanceof ScalarType scalar ? scalar.bits() / Byte.SIZE : 0;
        validity = new GrowingBuffer(allocator);
        values = new GrowingBuffer(allocator);
        text = new GrowingBuffer(allocator);
        children = type.children().stream()
                .map(child -> new ColumnBuilder(child, allocator))
                .toList();
    }

    public ColumnType type() {
        return type;
    }

    public int length() {
        return length;
    }

    public ColumnBuilder child(int index) {
        return children.get(index);
    }

    /** Adds values that are whole bytes wide, and returns the address at which to write them. */
    public long addValues(int count) {
        long start = (long) length * width;
        length = Math.addExact(length, count);
        return values.reserve((long) length * width) + start;
    }

    public void addBoolean(boolean value) {
        long address = values.reserve((length >> 3) + 1L) + (length >> 3);
        int bit = length++ & 7;
        PlatformDependent.putByte(
                address, (byte) ((bit == 0 ? 0 : PlatformDependent.getByte(address)) | (value ? 1 << bit : 0)));
    }

    /** Adds a string or binary value, and returns the address at which to write its bytes. */
    public long addText(int size) {
        long address = addTextBytes(size);
        addOffset(textBytes);
        return address;
    }

    /**
     * Adds a range of a vector that has this column's layout. If this column holds longs, a decimal is cut to its low 64
     * bits.
     */
    public void addRange(FieldVector vector, int first, int count) {
        int start = length;
        if (count == 0) {
            return;
        } else if (ArrowFields.hasOffsets(type)) {
            addOffsetRange(vector, first, count);
        } else if (type instanceof StructOf) {
            for (int field = 0; field < children.size(); field++) {
                child(field).addRange(vector.getChildrenFromFields().get(field), first, count);
            }
            length += count;
        } else {
            addValueRange(vector, first, count);
        }
        BitSet valid = BitSet.valueOf(
                vector.getValidityBuffer().nioBuffer(first >> 3, (int) Sizes.bytesOfBits((first & 7L) + count)));
        int skipped = first & 7;
        for (int bit = valid.nextClearBit(skipped); bit < skipped + count; bit = valid.nextClearBit(bit + 1)) {
            setNull(start + bit - skipped);
        }
    }

    private void addOffsetRange(FieldVector vector, int first, int count) {
        long offsets = vector.getOffsetBufferAddress() + (long) first * Integer.BYTES;
        int from = PlatformDependent.getInt(offsets);
        int shift = endOffset() - from;
        int size = PlatformDependent.getInt(offsets + (long) count * Integer.BYTES) - from;
        if (type instanceof ListOf) {
            child(0).addRange(vector.getChildrenFromFields().get(0), from, size);
        } else {
            PlatformDependent.copyMemory(vector.getDataBufferAddress() + from, addTextBytes(size), size);
        }
        for (long index = 1; index <= count; index++) {
            addOffset(PlatformDependent.getInt(offsets + index * Integer.BYTES) + shift);
        }
    }

    private void addValueRange(FieldVector vector, int first, int count) {
        long source = vector.getDataBufferAddress();
        if (type == Primitive.BOOLEAN) {
            for (int row = first; row < first + count; row++) {
                addBoolean((PlatformDependent.getByte(source + (row >> 3)) & (1 << (row & 7))) != 0);
            }
        } else if (width == Long.BYTES && vector instanceof DecimalVector) {
            long target = addValues(count);
            for (long index = 0; index < count; index++) {
                PlatformDependent.putLong(
                        target + index * width,
                        PlatformDependent.getLong(source + (first + index) * DecimalVector.TYPE_WIDTH));
            }
        } else {
            PlatformDependent.copyMemory(source + (long) first * width, addValues(count), (long) count * width);
        }
    }

    /** Whether a vector from elsewhere, whose values have this column's type, lays them out as {@link #addRange} needs. */
    public boolean hasLayoutOf(FieldVector vector) {
        List<FieldVector> parts = vector.getChildrenFromFields();
        return vector.getField().getType().getTypeID()
                        == ArrowFields.arrowType(type).getTypeID()
                && parts.size() == children.size()
                && IntStream.range(0, parts.size()).allMatch(part -> child(part).hasLayoutOf(parts.get(part)));
    }

    /** Reserves bytes of text and returns their address. The caller adds the offsets. */
    long addTextBytes(int size) {
        int start = textBytes;
        textBytes = Math.addExact(start, size);
        return text.reserve(textBytes) + start;
    }

    /** The offset at which the next string or list begins. */
    int endOffset() {
        return type instanceof ListOf ? children.get(0).length : textBytes;
    }

    /** Adds a list of the elements that were added to the child since the previous list. */
    public void addList() {
        addOffset(children.get(0).length);
    }

    /** Adds a struct. The caller adds one value to each child. */
    public void addStruct() {
        length++;
    }

    private void addOffset(int end) {
        PlatformDependent.putInt(addOffsets(1), end);
    }

    /** Adds strings or lists, and returns the address at which to write their end offsets. */
    long addOffsets(int count) {
        long start = (length + 1L) * Integer.BYTES;
        length = Math.addExact(length, count);
        return values.reserve((length + 1L) * Integer.BYTES) + start;
    }

    public void addNull() {
        if (width > 0) {
            addValues(1);
        } else if (type == Primitive.BOOLEAN) {
            addBoolean(false);
        } else if (type instanceof ListOf) {
            addList();
        } else if (type instanceof StructOf) {
            children.forEach(ColumnBuilder::addNull);
            addStruct();
        } else {
            addText(0);
        }
        setNull(length - 1);
    }

    /** Marks a value that has already been added as null. */
    public void setNull(int index) {
        long address = extendValidity((index >> 3) + 1L) + (index >> 3);
        PlatformDependent.putByte(address, (byte) (PlatformDependent.getByte(address) & ~(1 << (index & 7))));
    }

    private long extendValidity(long bytes) {
        long address = validity.reserve(Sizes.roundUp(bytes, Long.BYTES));
        for (; validityBytes < bytes; validityBytes += Long.BYTES) {
            PlatformDependent.putLong(address + validityBytes, -1L);
        }
        return address;
    }

    boolean isShared() {
        return validity.isShared();
    }

    long bytes() {
        long total = ArrowFields.valueBytes(type, length) + validityBytes + textBytes;
        for (ColumnBuilder child : children) {
            total += child.bytes();
        }
        return total;
    }

    void describe(List<HostBatch.Node> nodes) {
        extendValidity(Sizes.bytesOfBits(length));
        List<ArrowBuf> buffers = new ArrayList<>(List.of(validity.first(Sizes.bytesOfBits(length))));
        if (!(type instanceof StructOf)) {
            buffers.add(values.first(ArrowFields.valueBytes(type, length)));
        }
        if (ArrowFields.hasOffsets(type)) {
            buffers.get(1).setInt(0, 0);
        }
        if (ArrowFields.isText(type)) {
            buffers.add(text.first(textBytes));
        }
        nodes.add(new HostBatch.Node(length, buffers));
        children.forEach(child -> child.describe(nodes));
    }

    /** Empties the column, and applies {@code disposal} to each of its buffers. */
    void clear(Consumer<GrowingBuffer> disposal) {
        length = 0;
        validityBytes = 0;
        textBytes = 0;
        List.of(validity, values, text).forEach(disposal);
        children.forEach(child -> child.clear(disposal));
    }
}
