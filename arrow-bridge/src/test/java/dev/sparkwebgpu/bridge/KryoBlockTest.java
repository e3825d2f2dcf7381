package dev.sparkwebgpu.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KryoBlockTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8, 9})
    void whatIsWrittenInPlaceIsReadFromTheBytes(int validityBytes) {
        byte[] validity = new byte[validityBytes];
        Arrays.fill(validity, (byte) -1);
        KryoBlock written = KryoBlock.allocate(validityBytes, 12, Long.MIN_VALUE, 7);
        written.values().putInt(1).putLong(-2);
        written.validity().put(validity);

        KryoBlock read = KryoBlock.read(written.bytes().clone());

        assertEquals(List.of(Long.MIN_VALUE, 7L), List.of(read.label(0), read.label(1)));
        assertEquals(ByteBuffer.wrap(validity), read.validity());
        assertEquals(ByteBuffer.wrap(new byte[] {1, 0, 0, 0, -2, -1, -1, -1, -1, -1, -1, -1}), read.values());
    }
}
