package dev.sparkwebgpu.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import io.netty.util.internal.PlatformDependent;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KryoColumnTest {
    @ParameterizedTest
    @ValueSource(ints = {8, 16, 32, 64, 128})
    void numbersOfEverySpreadComeBackAndTakeOnlyItsBits(int bits) {
        ScalarType type = Stream.<ScalarType>of(
                        Primitive.BYTE, Primitive.SHORT, Primitive.INT, Primitive.LONG, new FixedPoint(38, 0))
                .filter(candidate -> candidate.bits() == bits)
                .findFirst()
                .orElseThrow();
        Random random = new Random(bits);
        int width = bits / Byte.SIZE;
        for (int spread = 0; spread <= bits; spread++) {
            int rows = 2048 + spread;
            BigInteger least = new BigInteger(bits, random).shiftRight(spread).shiftLeft(spread);
            try (BufferAllocator allocator = new RootAllocator();
                    BatchBuilder builder = new BatchBuilder(List.of(type), allocator)) {
                for (int row = 0; row < rows; row++) {
                    BigInteger value = least.add(new BigInteger(spread, random));
                    long address = builder.column(0).addValues(1);
                    for (int at = 0; at < width; at++) {
                        PlatformDependent.putByte(
                                address + at, value.shiftRight(at * Byte.SIZE).byteValue());
                    }
                }
                try (HostBatch given = builder.build(rows)) {
                    PackedBatch packed = PackedBatch.of(given, RowChoice.range(3, rows - 3));
                    try (HostBatch back = PackedBatch.unpack(List.of(packed), List.of(0), List.of(type), allocator)) {
                        assertEquals(
                                given.vectors().get(0).getDataBuffer().nioBuffer(3L * width, (rows - 3) * width),
                                back.vectors().get(0).getDataBuffer().nioBuffer(0, (rows - 3) * width));
                    }
                    assertEquals(
                            (rows - 3L) * width,
                            KryoColumn.unpackedBytes(packed.columns().get(0)));
                    assertTrue(packed.bytes() <= rows * spread / 7 + 128, spread + " bits took " + packed.bytes());
                }
            }
        }
    }
}
