package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PartsDownload;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import io.netty.util.internal.PlatformDependent;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The device packs a shuffle's blocks to the bytes that the host would. */
class PartsDownloadTest {
    private static final List<ColumnType> TYPES = List.of(
            Primitive.INT,
            Primitive.STRING,
            Primitive.LONG,
            Primitive.BOOLEAN,
            new FixedPoint(38, 0),
            Primitive.BINARY,
            Primitive.INT);
    private static final int PART = TYPES.size() - 1;

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 7", "1024, 1", "1025, 1", "3000, 5000", "40000, 1500", "600000, 33"})
    void everySpreadOfNumbersAndEveryLengthOfPart(int rows, int parts) {
        Map<Integer, PackedBatch> expected = new LinkedHashMap<>();
        Map<Integer, PackedBatch> actual = new LinkedHashMap<>();
        GpuDevice device = Session.device();
        try (BufferAllocator allocator = new RootAllocator();
                BatchBuilder builder = new BatchBuilder(TYPES, allocator);
                HostBatch batch = fill(builder, rows, parts)) {
            BatchPartitioner.sorted(
                    batch.firstColumns(PART),
                    BatchPartitioner.lastColumn(batch),
                    (piece, part) -> expected.put(part, piece));
            Batch.Load load = batch.load();
            try (Lease lease = device.reserve("test", load.bytes(), 2 * load.bytes() + (2 << 20));
                    Commands commands = device.commands()) {
                DeviceBatch sent =
                        load.write(new DeviceProgram.Execution(device, commands, List.of()), lease.buffer(0));
                new PartsDownload(sent, TYPES.subList(0, PART), parts)
                        .read(device, commands, lease.buffer(1), (piece, part) -> actual.put(part, piece));
            }
        }

        assertEquals(List.copyOf(expected.keySet()), List.copyOf(actual.keySet()));
        expected.forEach((part, piece) -> {
            assertEquals(piece.rows(), actual.get(part).rows());
            assertArrayEquals(
                    piece.columns().toArray(), actual.get(part).columns().toArray(), "part " + part);
        });
    }

    /** Every third part is empty, and only some have nulls. The numbers' spread changes with the part, or sooner. */
    private static HostBatch fill(BatchBuilder builder, int rows, int parts) {
        Random random = new Random(rows);
        int[] partOfRow = random.ints(rows, 0, parts)
                .map(part -> part % 3 == 2 ? part - 1 : part)
                .sorted()
                .toArray();
        for (int row = 0; row < rows; row++) {
            int part = partOfRow[row];
            for (int index = 0; index < PART; index++) {
                ColumnBuilder column = builder.column(index);
                if (column.type() == Primitive.STRING || column.type() == Primitive.BINARY) {
                    byte[] text = new byte[random.nextInt(1 + part % 40)];
                    random.nextBytes(text);
                    PlatformDependent.copyMemory(text, 0, column.addText(text.length), text.length);
                } else if (column.type() == Primitive.BOOLEAN) {
                    column.addBoolean(part % 5 > 0 && random.nextBoolean());
                } else {
                    addNumber(column, index == 0 ? 4 : index == 2 ? 8 : 16, part + row / 3000, random);
                }
                if (part % 5 == index && random.nextInt(9) == 0) {
                    column.setNull(row);
                }
            }
            PlatformDependent.putInt(builder.column(PART).addValues(1), part);
        }
        return builder.build(rows);
    }

    /** The numbers lie around zero, around the boundary of a word, or anywhere. */
    private static void addNumber(ColumnBuilder column, int width, int stretch, Random random) {
        int spread = stretch % (width * Byte.SIZE + 1);
        long[] middles = {0, 1L << 31, 1L << 32, Long.MIN_VALUE, stretch * 0x9E3779B97F4A7C15L, -1};
        BigInteger value = new BigInteger(spread, random)
                .subtract(BigInteger.ONE.shiftLeft(spread).shiftRight(1))
                .add(BigInteger.valueOf(middles[stretch / 7 % middles.length]));
        long address = column.addValues(1);
        for (int at = 0; at < width; at++) {
            PlatformDependent.putByte(
                    address + at, value.shiftRight(at * Byte.SIZE).byteValue());
        }
    }
}
