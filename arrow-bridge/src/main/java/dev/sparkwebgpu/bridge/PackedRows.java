package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.decode.Unpacker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Several packed batches as one batch for the device. The device unpacks text and the numbers of 32 bits or more, and the host
 * unpacks the other columns.
 */
public final class PackedRows implements Batch {
    private final List<ColumnType> types;
    private final List<PackedBatch> pieces;
    private final BufferAllocator allocator;
    private @Nullable HostBatch unpackedOnHost;

    public PackedRows(List<ColumnType> types, List<PackedBatch> pieces, BufferAllocator allocator) {
        this.types = types;
        this.pieces = List.copyOf(pieces);
        this.allocator = allocator;
    }

    public List<PackedBatch> pieces() {
        return pieces;
    }

    @Override
    public int rows() {
        return pieces.stream().mapToInt(PackedBatch::rows).sum();
    }

    @Override
    public Load load() {
        if (unpackedOnHost == null) {
            List<Integer> columns = IntStream.range(0, types.size())
                    .filter(column -> !unpacksOnDevice(types.get(column)))
                    .boxed()
                    .toList();
            unpackedOnHost = PackedBatch.unpack(
                    pieces, columns, columns.stream().map(types::get).toList(), allocator);
        }
        return new Unpacking(new Upload(unpackedOnHost));
    }

    private static boolean unpacksOnDevice(ColumnType type) {
        return ArrowFields.isWords(type) || ArrowFields.isText(type);
    }

    /** The columns that the host has unpacked come first in the buffer. */
    private final class Unpacking implements Load {
        private final Upload upload;
        private final Unpacker unpacker = new Unpacker();
        private final List<ColumnLayout> layouts = new ArrayList<>();
        private final int rows = rows();
        private long bytes;

        Unpacking(Upload upload) {
            this.upload = upload;
            bytes = upload.bytes();
            Iterator<ColumnLayout> uploaded = upload.columns().iterator();
            for (int column = 0; column < types.size(); column++) {
                ColumnType type = types.get(column);
                if (ArrowFields.isText(type)) {
                    layouts.add(addText(column));
                } else if (ArrowFields.isWords(type)) {
                    layouts.add(addNumbers(column, ((ScalarType) type).bits() / Byte.SIZE));
                } else {
                    Stream.generate(uploaded::next)
                            .limit(ColumnType.flatCount(List.of(type)))
                            .forEach(layouts::add);
                }
            }
        }

        private ColumnLayout addNumbers(int column, int width) {
            long values = allocate((long) rows * width);
            List<Unpacker.Lane> lanes = new ArrayList<>();
            for (int lane = 0; lane < width; lane += Long.BYTES) {
                lanes.add(unpacker.addLane(values + lane, width));
            }
            return new ColumnLayout(rows, addPieces(column, lanes, text -> {}), values, 0, 0);
        }

        private ColumnLayout addText(int column) {
            long offsets = allocate(Unpacker.bytesForOffsets(rows));
            List<ByteBuffer> texts = new ArrayList<>();
            long validity = addPieces(column, List.of(unpacker.addSizes(offsets)), texts::add);
            long byteCount = texts.stream().mapToLong(ByteBuffer::remaining).sum();
            long text = allocate(byteCount);
            unpacker.addText(texts, text);
            return new ColumnLayout(rows, validity, offsets, text, byteCount);
        }

        /** Returns the offset of the column's validity. */
        private long addPieces(int column, List<Unpacker.Lane> lanes, Consumer<ByteBuffer> texts) {
            BitSet nulls = new BitSet();
            int first = 0;
            for (PackedBatch piece : pieces) {
                byte[] packed = piece.columns().get(column);
                int end = KryoColumn.locateNumbers(packed, unpacker.nextAddress(), lanes, nulls, first);
                unpacker.place(ByteBuffer.wrap(packed, 0, end + PackedIntegers.SLACK));
                long textBytes =
                        KryoColumn.unpackedBytes(packed) - ArrowFields.valueBytes(types.get(column), piece.rows());
                texts.accept(ByteBuffer.wrap(packed, end, (int) textBytes));
                first += piece.rows();
            }
            if (nulls.isEmpty()) {
                return 0;
            }
            nulls.flip(0, rows);
            byte[] bits = Arrays.copyOf(nulls.toByteArray(), (int) Sizes.bytesOfBits(rows));
            long validity = allocate(bits.length);
            unpacker.addPlain(ByteBuffer.wrap(bits), validity);
            return validity;
        }

        private long allocate(long size) {
            long offset = bytes;
            bytes += Sizes.roundUp(size, Upload.ALIGNMENT);
            return offset;
        }

        @Override
        public long bytes() {
            return bytes;
        }

        @Override
        public long uploadedBytes() {
            return upload.bytes() + unpacker.bytes() + unpacker.textBytes();
        }

        @Override
        public List<Long> workspace() {
            return List.of(unpacker.bytes());
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            GpuBuffer used = target.slice(0, bytes);
            upload.write(execution, used);
            unpacker.write(
                    execution.device(),
                    execution.commands(),
                    execution.workspace().get(0),
                    used);
            return new DeviceBatch(used, rows, layouts);
        }
    }

    @Override
    public List<Batch> halves(BufferAllocator memory) {
        if (pieces.size() > 1) {
            int half = pieces.size() / 2;
            return List.of(
                    new PackedRows(types, pieces.subList(0, half), memory),
                    new PackedRows(types, pieces.subList(half, pieces.size()), memory));
        }
        return rows() < 2
                ? List.of()
                : pieces.get(0).halves(types, memory).stream()
                        .<Batch>map(half -> new PackedRows(types, List.of(half), memory))
                        .toList();
    }

    @Override
    public void close() {
        if (unpackedOnHost != null) {
            unpackedOnHost.close();
            unpackedOnHost = null;
        }
    }
}
