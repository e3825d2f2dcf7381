package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.io.Serializable;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link State} reduces many rows to one. Groups and windows each implement these kinds, and know nothing
 * else about aggregate functions.
 *
 * <p>A row counts only if its first input is not null, and the results are null if no row counts. There is one result
 * for each input, and results can be combined again as inputs: that is how batches are merged.
 */
public sealed interface Combine extends Serializable {
    /**
     * Adds integers or decimals. The one input may be narrower than {@code type}.
     *
     * @param countsOnly whether each row adds one, and not its value
     * @param bound the magnitude that no partial sum may pass; null if none can, or if the sum may wrap
     */
    record Sum(
            ScalarType type, boolean countsOnly, @Nullable BigInteger bound) implements Combine {
        /** A sum that wraps. */
        public static Sum of(ScalarType type) {
            return new Sum(type, false, null);
        }
    }

    /**
     * Adds doubles so that their order does not matter, as library/binned.wgsl explains. The inputs are the number of
     * the top bin, and then the bins from there down.
     */
    record BinnedSum() implements Combine {}

    /** Combines longs by OR, or else by XOR. Windows lack this kind. */
    record Bits(boolean exclusive) implements Combine {}

    /** Picks one row by its first input, and gives all the inputs of that row. */
    record Pick(PickOrder order) implements Combine {}
}
