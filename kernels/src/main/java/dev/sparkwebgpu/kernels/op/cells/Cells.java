package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.List;

/** What the kernels over library/cells.wgsl share. They read columns that a select has written, and serve every type. */
public final class Cells {
    /** Up to this many keys, a kernel's variant with a small parameter block is used. */
    static final int FEW_KEYS = 8;

    private static final int ZEROS = 4;
    private static final String CONSTANTS = """
            const TOO_LONG = %s;
            const LONGEST_TEXT = %su;
            """.formatted(Flag.TOO_LONG.wgsl(), Flag.LONGEST_TEXT_BYTES);

    /** A scalar column of a kernel's input. */
    public record Column(ScalarType type, ColumnLayout layout) {
        /** The words of this column's {@code Column} struct in library/cells.wgsl. */
        public int[] words() {
            return new int[] {
                (int) (layout.validity() / Integer.BYTES),
                (int) (layout.values() / Integer.BYTES),
                (int) layout.bytes(),
                type.bits()
            };
        }

        public boolean isFloat() {
            return type == Primitive.FLOAT || type == Primitive.DOUBLE;
        }

        public static Column of(DeviceBatch batch, List<ColumnType> types, int column) {
            return new Column(
                    (ScalarType) types.get(column),
                    batch.columns().get(ColumnType.flatCount(types.subList(0, column))));
        }
    }

    private Cells() {}

    public static KernelSource kernel(String path, String constants) {
        return WgslLibrary.link(path, WgslLibrary.resource(path + ".wgsl") + CONSTANTS + constants);
    }

    /** Room for this many words, after the zeros that each such kernel's parameters begin with. */
    public static IntBuffer parameters(int words) {
        return IntBuffer.allocate(ZEROS + words).position(ZEROS);
    }
}
