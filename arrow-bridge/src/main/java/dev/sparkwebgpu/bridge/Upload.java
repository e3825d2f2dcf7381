package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A host batch laid out for one storage buffer. The batch must stay open until it is written. */
public final class Upload implements Batch.Load {
    static final int ALIGNMENT = 16;

    private final int rows;
    private final List<ColumnLayout> columns = new ArrayList<>();
    private final List<Commands.Span> spans = new ArrayList<>();
    private long bytes = DeviceBatch.HEADER_BYTES;

    public Upload(HostBatch batch) {
        rows = batch.rows();
        spans.add(new Commands.Span(0, ByteBuffer.allocate(DeviceBatch.HEADER_BYTES)));
        addAll(batch.types(), batch.vectors());
    }

    private void addAll(List<ColumnType> types, List<FieldVector> vectors) {
        for (int index = 0; index < types.size(); index++) {
            add(types.get(index), vectors.get(index));
        }
    }

    private void add(ColumnType type, FieldVector vector) {
        int length = vector.getValueCount();
        long validity = vector.getNullCount() == 0 ? 0 : place(vector.getValidityBuffer(), Sizes.bytesOfBits(length));
        long values = bytes;
        long textBytes = 0;
        if (length > 0 && !(type instanceof StructOf)) {
            ArrowBuf buffer = ArrowFields.hasOffsets(type) ? vector.getOffsetBuffer() : vector.getDataBuffer();
            place(buffer, ArrowFields.valueBytes(type, length));
            textBytes = ArrowFields.isText(type) ? buffer.getInt((long) length * Integer.BYTES) : 0;
        }
        long text = textBytes > 0 ? place(vector.getDataBuffer(), textBytes) : 0;
        columns.add(new ColumnLayout(length, validity, values, text, textBytes));
        addAll(type.children(), vector.getChildrenFromFields());
    }

    private long place(ArrowBuf buffer, long size) {
        long offset = bytes;
        spans.add(new Commands.Span(offset, buffer.nioBuffer(0, Math.toIntExact(size))));
        bytes += Sizes.roundUp(size, ALIGNMENT);
        return offset;
    }

    List<ColumnLayout> columns() {
        return List.copyOf(columns);
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long uploadedBytes() {
        return bytes;
    }

    @Override
    public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
        GpuBuffer used = target.slice(0, bytes);
        execution.commands().write(used, spans);
        return new DeviceBatch(used, rows, columns());
    }
}
