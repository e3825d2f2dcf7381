package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/**
 * The width of a matrix's elements in the two formats that hold them.
 *
 * @param bits the width in Arrow
 * @param slotBytes the width in one of Spark's packed arrays
 */
record CellType(int bits, int slotBytes) implements Serializable {
    /** Returns empty for a type that Spark's packed arrays do not store in place, such as text or a long decimal. */
    static Optional<CellType> of(DataType type) {
        return SparkTypes.scalar(type)
                .filter(scalar -> scalar.register() != Register.TEXT && scalar.register() != Register.BIG)
                .map(scalar ->
                        new CellType(scalar.bits(), (int) Math.min(Sizes.bytesOfBits(scalar.bits()), Long.BYTES)));
    }
}
