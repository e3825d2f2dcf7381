package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Datum;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The constants of library/digest.wgsl, computed from their definitions. */
final class DigestTables {
    private static final int MD5_ROUNDS = 64;
    private static final int SHA2_ROUNDS = 80;
    private static final int SHA2_STATE_LONGS = 16;
    private static final int CRC32_POLYNOMIAL = 0xEDB88320;

    static final Datum MD5 = words(IntStream.rangeClosed(1, MD5_ROUNDS)
            .map(round -> (int) (long) (Math.abs(StrictMath.sin(round)) * 0x1p32)));
    static final Datum SHA2 = sha2();
    static final Datum CRC32 = words(IntStream.range(0, 1 << Byte.SIZE).map(DigestTables::crcRemainder));

    private DigestTables() {}

    private static Datum sha2() {
        int[] primes = IntStream.iterate(2, number -> number + 1)
                .filter(number -> IntStream.range(2, number).noneMatch(divisor -> number % divisor == 0))
                .limit(SHA2_ROUNDS)
                .toArray();
        return words(LongStream.concat(
                        Arrays.stream(primes).mapToLong(prime -> fractionOfRoot(prime, 3)),
                        Arrays.stream(primes, 0, SHA2_STATE_LONGS).mapToLong(prime -> fractionOfRoot(prime, 2)))
                .boxed()
                .flatMapToInt(bits -> IntStream.of(bits.intValue(), (int) (bits >>> Integer.SIZE))));
    }

    /** The first 64 bits after the point. The root must be below 8. */
    private static long fractionOfRoot(int number, int degree) {
        BigInteger scaled = BigInteger.valueOf(number).shiftLeft(degree * Long.SIZE);
        BigInteger root = BigInteger.ZERO;
        for (int bit = Long.SIZE + 2; bit >= 0; bit--) {
            if (root.setBit(bit).pow(degree).compareTo(scaled) <= 0) {
                root = root.setBit(bit);
            }
        }
        return root.longValue();
    }

    private static int crcRemainder(int value) {
        int remainder = value;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            remainder = (remainder >>> 1) ^ ((remainder & 1) == 0 ? 0 : CRC32_POLYNOMIAL);
        }
        return remainder;
    }

    private static Datum words(IntStream values) {
        int[] words = values.toArray();
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words);
        return Datum.of(bytes.array());
    }
}
