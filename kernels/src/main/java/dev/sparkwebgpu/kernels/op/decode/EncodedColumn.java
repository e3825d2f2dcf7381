package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;

/** One column of an {@link EncodedBatch}: a scalar, or a list of scalars. */
public final class EncodedColumn {
    /** {@code digits} is the most that a value may have, or 0 if it is not a decimal. */
    public record Shape(ColumnType type, int digits) {}

    private final ColumnType type;
    private final int digits;
    private final Runs repetitions = new Runs();
    private final Runs levels = new Runs();
    private final Runs values = new Runs();
    private int elements;

    EncodedColumn(Shape shape) {
        type = shape.type();
        digits = shape.digits();
    }

    /** Whether a batch can have a column of this type. */
    public static boolean allows(ColumnType type) {
        return type instanceof ScalarType || (type instanceof ListOf list && list.element() instanceof ScalarType);
    }

    public boolean isList() {
        return type instanceof ListOf;
    }

    ScalarType elementType() {
        return (ScalarType) (type instanceof ListOf list ? list.element() : type);
    }

    /** Of a list: for each entry, 0 if it begins a row, and else 1. */
    public Runs repetitions() {
        return repetitions;
    }

    /** The {@link Level} of each entry. */
    public Runs levels() {
        return levels;
    }

    /** An index into a table for each {@link Level#VALUE}. */
    public Runs values() {
        return values;
    }

    /** Says how many of the entries that were added are values, null or not. */
    public void addElements(int count) {
        elements = Math.addExact(elements, count);
    }

    int digits() {
        return digits;
    }

    int elements() {
        return elements;
    }

    boolean hasNullElements() {
        return values.length() < elements;
    }

    /** The bits of a decoded value. Text is a view: the addresses of its start and its end. */
    int valueBits() {
        return elementType().register() == Register.TEXT
                ? Long.SIZE
                : elementType().bits();
    }

    long encodedBytes() {
        return repetitions.bytes() + levels.bytes() + values.bytes();
    }

    Runnable mark() {
        List<Runnable> marks = List.of(repetitions.mark(), levels.mark(), values.mark());
        int oldElements = elements;
        return () -> {
            marks.forEach(Runnable::run);
            elements = oldElements;
        };
    }
}
