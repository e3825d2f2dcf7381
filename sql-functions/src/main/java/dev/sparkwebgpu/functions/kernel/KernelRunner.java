package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.user.CompiledUserKernel;
import dev.sparkwebgpu.kernels.op.user.UserKernel;
import dev.sparkwebgpu.kernels.op.user.ValueShape;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's kernel on the batches of one task. A row with a null in a bound column is not sent to the kernel, and
 * its results are null.
 */
final class KernelRunner implements AutoCloseable {
    private final GpuDevice device;
    private final UserKernel kernel;
    private final CompiledUserKernel compiled;
    private final Runnable countDispatch;
    private final BatchBuilder results;
    private @Nullable HostBatch written;

    KernelRunner(GpuDevice device, UserKernel kernel, Runnable countDispatch) {
        this.device = device;
        this.kernel = kernel;
        this.countDispatch = countDispatch;
        try {
            compiled = new CompiledUserKernel(device, kernel);
        } catch (WgslException mistake) {
            throw KernelTableFunction.SOURCE.invalid(String.valueOf(mistake.getMessage()));
        }
        List<ColumnType> types = kernel.outputs().stream()
                .map(UserKernel.Bound::shape)
                .<ColumnType>map(shape -> shape.array() ? new ListOf(shape.element()) : shape.element())
                .toList();
        results = new BatchBuilder(types, HostMemory.allocator());
    }

    /** Bounds an input batch so that the kernel's output also stays within the size of a batch. */
    BatchSize batchSize(int mostRows) {
        long bytes = Math.min(HostMemory.batchBytes(), DeviceProgram.largestBuffer(device));
        long fixedBytesPerRow = 0;
        int varying = 0;
        for (UserKernel.Bound output : kernel.outputs()) {
            varying += output.shape().varies() ? 1 : 0;
            fixedBytesPerRow += output.shape().varies()
                    ? 0
                    : (long) output.shape().length() * output.shape().elementBytes();
        }
        long rows = Math.min(Math.min(mostRows, compiled.mostRows()), bytes / Math.max(fixedBytesPerRow, 1));
        return new BatchSize((int) Math.max(rows, 1), Math.max(bytes / Math.max(varying, 1), Long.BYTES));
    }

    /**
     * Runs the kernel and returns the columns that it writes, which are valid until the next call. {@code vectors} must
     * begin with the columns that the kernel reads.
     */
    HostBatch run(List<FieldVector> vectors, int rows) {
        List<BoundVector> inputs = IntStream.range(0, kernel.inputs().size())
                .mapToObj(input -> new BoundVector(kernel.inputs().get(input), vectors.get(input)))
                .toList();
        closeWritten();
        results.start();
        run(inputs, 0, rows);
        written = results.build(rows);
        return written;
    }

    private void run(List<BoundVector> inputs, int first, int end) {
        IntStream whole = IntStream.range(first, end);
        for (BoundVector input : inputs) {
            whole = whole.filter(input::isWhole);
        }
        int[] rows = whole.toArray();
        List<IntUnaryOperator> lengths = IntStream.range(0, kernel.outputs().size())
                .mapToObj(output -> lengths(output, inputs))
                .toList();
        List<ByteBuffer> outputs = IntStream.range(0, lengths.size())
                .mapToObj(output -> allocate(
                        output,
                        Arrays.stream(rows)
                                .map(lengths.get(output))
                                .asLongStream()
                                .sum()))
                .toList();
        try {
            if (rows.length > 0) {
                compiled.run(
                        rows.length,
                        inputs.stream().map(input -> input.pack(rows)).toList(),
                        outputs);
                countDispatch.run();
            }
        } catch (DoesNotFitException tooLarge) {
            if (rows.length == 1) {
                throw KernelTableFunction.TABLE.invalid(
                        "one row is too large for the device: " + tooLarge.getMessage());
            }
            run(inputs, first, rows[rows.length / 2]);
            run(inputs, rows[rows.length / 2], end);
            return;
        }
        for (int output = 0; output < outputs.size(); output++) {
            append(output, outputs.get(output).array(), lengths.get(output), rows, first, end);
        }
    }

    /** Returns a function from a row to the number of elements that the given output has in that row. */
    private IntUnaryOperator lengths(int output, List<BoundVector> inputs) {
        ValueShape shape = kernel.outputs().get(output).shape();
        return shape.varies() ? inputs.get(kernel.lengthSource(output))::length : row -> shape.length();
    }

    private ByteBuffer allocate(int output, long elements) {
        return ByteBuffer.allocate(
                Math.toIntExact(elements * kernel.outputs().get(output).shape().elementBytes()));
    }

    private void append(int output, byte[] values, IntUnaryOperator lengths, int[] computedRows, int first, int end) {
        ValueShape shape = kernel.outputs().get(output).shape();
        ColumnBuilder column = results.column(output);
        ColumnBuilder elements = shape.array() ? column.child(0) : column;
        long source = Platform.BYTE_ARRAY_OFFSET;
        int computed = 0;
        for (int row = first; row < end; row++) {
            if (computed == computedRows.length || computedRows[computed] != row) {
                column.addNull();
                continue;
            }
            int length = lengths.applyAsInt(row);
            long bytes = (long) length * shape.elementBytes();
            Platform.copyMemory(values, source, null, elements.addValues(length), bytes);
            source += bytes;
            computed++;
            if (shape.array()) {
                column.addList();
            }
        }
    }

    private void closeWritten() {
        if (written != null) {
            written.close();
            written = null;
        }
    }

    @Override
    public void close() {
        closeWritten();
        results.close();
    }
}
