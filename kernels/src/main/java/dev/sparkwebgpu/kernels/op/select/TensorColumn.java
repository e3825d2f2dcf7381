package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.expr.ConstantPool;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.TransposedInput;
import dev.sparkwebgpu.kernels.op.transpose.Transposer;
import dev.sparkwebgpu.kernels.op.transpose.Transposition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The elements of an output column that is a transposed input. Where all rows of a batch have one shape, a transposing
 * kernel writes them, which needs no search for each element's row and keeps both reads and writes coalesced.
 *
 * @param measurer stores the start and the shape of each row's tensor
 * @param depth the number of levels above the column's rows
 */
record TensorColumn(TransposedInput source, ScalarType type, Pass measurer, int depth) {
    // For smaller tensors, reading each row's shape back costs more than the kernel saves.
    private static final int LEAST_ELEMENTS_PER_ROW = 64;

    static TensorColumn of(ConstantPool constants, List<Level> above, Output output, TransposedInput source) {
        Output leaf = output;
        while (!leaf.children().isEmpty()) {
            leaf = leaf.children().get(0);
        }
        Expr present = Expr.test(Logic.IS_NOT_NULL, output.value());
        List<Expr> measures = Stream.concat(Stream.of(source.start()), source.shape().stream())
                .map(measure -> Requirement.assumed((Expr) Terms.onlyIf(present, measure)))
                .toList();
        return new TensorColumn(
                source, (ScalarType) leaf.type(), PassWriter.measuring(constants, above, measures), above.size());
    }

    /**
     * Writes the column, given the frames down to its elements. Returns empty if the general kernel must write it
     * instead.
     */
    Optional<ColumnLayout> write(SelectBuffers buffers, List<Frame> frames, int elements) {
        Frame slice = frames.get(depth);
        int rows = slice.parents();
        if (elements / rows < LEAST_ELEMENTS_PER_ROW) {
            return Optional.empty();
        }
        List<Integer> tables = IntStream.rangeClosed(0, source.shape().size())
                .mapToObj(table -> buffers.scratch().allocate(rows))
                .toList();
        buffers.dispatch(measurer, frames.subList(0, depth), slice.first(), rows, tables);
        GpuBuffer sizes = buffers.scratch().since(tables.get(1));
        ByteBuffer shapes = words((int) sizes.size() / Integer.BYTES);
        buffers.commands().read(sizes, shapes);
        buffers.await();

        ByteBuffer offsets = words(rows + 1);
        return commonShape(shapes.asIntBuffer(), rows, offsets.asIntBuffer()).map(shape -> {
            int address = buffers.scratch().allocate(rows + 1L);
            buffers.commands().write(buffers.scratch().since(address), offsets);
            Transposer.Rows placed = new Transposer.Rows(rows, buffers.scratch().buffer(), tables.get(0), address);
            return transpose(buffers, new Transposition(shape, source.permutation()), placed, elements);
        });
    }

    /**
     * The shape of the rows that have elements, if they all have the same. Also fills in where each row's elements
     * start.
     */
    private Optional<List<Integer>> commonShape(IntBuffer tables, int rows, IntBuffer offsets) {
        int[] common = null;
        int[] shape = new int[source.shape().size()];
        for (int row = 0; row < rows; row++) {
            int elements = 1;
            for (int axis = 0; axis < shape.length; axis++) {
                shape[axis] = tables.get(axis * rows + row);
                elements *= shape[axis];
            }
            if (elements != 0) {
                common = common == null ? shape.clone() : common;
                if (!Arrays.equals(shape, common)) {
                    return Optional.empty();
                }
            }
            offsets.put(row + 1, offsets.get(row) + elements);
        }
        return Optional.ofNullable(common)
                .map(sizes -> Arrays.stream(sizes).boxed().toList());
    }

    private ColumnLayout transpose(
            SelectBuffers buffers, Transposition transposition, Transposer.Rows rows, int elements) {
        ColumnLayout input = buffers.input().columns().get(source.column());
        long validity =
                input.validity() == 0 ? 0 : transpose(buffers, transposition, rows, elements, input.validity(), 1);
        long values = transpose(buffers, transposition, rows, elements, input.values(), type.bits());
        return new ColumnLayout(elements, validity, values, 0, 0);
    }

    /** Transposes one of Arrow's buffers, from a byte offset in the input to the one that it returns in the output. */
    private static long transpose(
            SelectBuffers buffers,
            Transposition transposition,
            Transposer.Rows rows,
            int elements,
            long offset,
            int bits) {
        int address = buffers.output().allocateBits((long) elements * bits);
        new Transposer(buffers.device(), transposition, bits)
                .record(
                        buffers.commands(),
                        rows,
                        new Transposer.Elements(buffers.input().buffer(), (int) (offset / Integer.BYTES)),
                        new Transposer.Elements(buffers.output().buffer(), address));
        return (long) address * Integer.BYTES;
    }

    private static ByteBuffer words(int count) {
        return ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }
}
