package dev.sparkwebgpu.kernels.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A flat column as Java objects: booleans, ints, longs, doubles, strings, and the unscaled values of decimals. */
record JavaColumn(ScalarType type, List<? extends @Nullable Object> values) {
    /** Appends the column to a batch's bytes, in Arrow's layout. */
    ColumnLayout writeTo(ByteBuffer batch) {
        BitSet present = new BitSet();
        IntStream.range(0, values.size()).forEach(row -> present.set(row, values.get(row) != null));
        int validity = batch.position();
        batch.put(Arrays.copyOf(
                present.toByteArray(), (int) Sizes.roundUp(values.size() / Byte.SIZE + 1, Integer.BYTES)));
        int start = batch.position();
        if (type.register() != Register.TEXT) {
            values.forEach(value -> put(batch, value));
            return new ColumnLayout(values.size(), validity, start, 0, 0);
        }
        int bytes = start + (values.size() + 1) * Integer.BYTES;
        batch.putInt(0).position(bytes);
        for (int row = 0; row < values.size(); row++) {
            batch.put(Objects.toString(values.get(row), "").getBytes(UTF_8));
            batch.putInt(start + (row + 1) * Integer.BYTES, batch.position() - bytes);
        }
        int size = batch.position() - bytes;
        batch.position((int) Sizes.roundUp(batch.position(), Integer.BYTES));
        return new ColumnLayout(values.size(), validity, start, bytes, size);
    }

    /** Only numbers of 32 or 64 bits are ever sent. */
    private void put(ByteBuffer batch, @Nullable Object value) {
        long bits = value instanceof Double real
                ? Double.doubleToLongBits(real)
                : value instanceof Number whole ? whole.longValue() : 0;
        if (type.bits() == Integer.SIZE) {
            batch.putInt((int) bits);
        } else {
            batch.putLong(bits);
        }
    }

    static @Nullable Object read(ByteBuffer batch, ColumnLayout column, ScalarType type, int row) {
        if (column.validity() != 0 && !bit(batch, column.validity(), row)) {
            return null;
        }
        int at = (int) column.values() + row * (type.bits() / Byte.SIZE);
        return switch (type.register()) {
            case BOOL -> bit(batch, column.values(), row);
            case INT, FLOAT -> batch.getInt(at);
            case DOUBLE -> batch.getDouble(at);
            case LONG -> batch.getLong(at);
            case BIG ->
                BigInteger.valueOf(batch.getLong(at + Long.BYTES))
                        .shiftLeft(Long.SIZE)
                        .add(new BigInteger(Long.toUnsignedString(batch.getLong(at))));
            case TEXT -> {
                int bounds = (int) column.values() + row * (column.views() ? Long.BYTES : Integer.BYTES);
                int start = batch.getInt(bounds);
                yield UTF_8.decode(
                                batch.slice((int) column.bytes() + start, batch.getInt(bounds + Integer.BYTES) - start))
                        .toString();
            }
        };
    }

    private static boolean bit(ByteBuffer batch, long address, int row) {
        return (batch.get((int) address + row / Byte.SIZE) >> (row % Byte.SIZE) & 1) != 0;
    }
}
