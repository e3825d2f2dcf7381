package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/**
 * The two widths of a matrix's elements.
 *
 * @param bits in Arrow
 * @param slotBytes in one of Spark's arrays
 */
record CellType(int bits, int slotBytes) implements Serializable {
    /** Empty for a type that does not fit a slot. */
    static Optional<CellType> of(DataType type) {
        return SparkTypes.scalar(type)
                .filter(scalar -> scalar.register() != Register.TEXT && scalar.register() != Register.BIG)
                .map(scalar ->
                        new CellType(scalar.bits(), (int) Math.min(Sizes.bytesOfBits(scalar.bits()), Long.BYTES)));
    }
}
