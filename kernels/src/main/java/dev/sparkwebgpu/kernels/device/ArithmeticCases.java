package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The formulas of library/self_test.wgsl, each with Java's results. */
public enum ArithmeticCases {
    INT32,
    INT64,
    DOUBLES;

    private static final int OPERANDS = 3;
    private static final int RESULTS = 6;
    private static final int FRACTION_BITS = 52;
    private static final int[] EDGE_EXPONENTS = {
        0, 0, 1, 2, 52, 53, 511, 512, 969, 970, 1022, 1023, 1023, 1024, 1076, 1535, 2045, 2046, 2047
    };

    /** The bits of a double. Most are near a tie, a carry, a cancellation or an end of the range. */
    public static long anyDouble(RandomGenerator random) {
        long exponent =
                switch (random.nextInt(4)) {
                    case 0 -> random.nextInt(2048);
                    case 1 -> 1023 + random.nextInt(-30, 30);
                    default -> EDGE_EXPONENTS[random.nextInt(EDGE_EXPONENTS.length)];
                };
        long fraction =
                switch (random.nextInt(8)) {
                    case 0 -> 0;
                    case 1 -> -1L << random.nextInt(FRACTION_BITS);
                    case 2 -> random.nextLong() >> random.nextInt(Long.SIZE);
                    case 3 -> random.nextLong() << random.nextInt(FRACTION_BITS);
                    case 4 -> (1L << random.nextInt(FRACTION_BITS)) | (1L << random.nextInt(FRACTION_BITS / 2));
                    default -> random.nextLong();
                };
        return (random.nextLong() & Long.MIN_VALUE)
                | (exponent << FRACTION_BITS)
                | (fraction & ((1L << FRACTION_BITS) - 1));
    }

    /** Runs some cases of three operands each, and describes the first result that is not Java's. */
    public Optional<String> firstMismatch(GpuDevice device, Dialect dialect, int cases, LongSupplier supply) {
        long[] operands =
                LongStream.generate(supply).limit((long) cases * OPERANDS).toArray();
        LongBuffer actual = run(device, dialect, operands);
        for (int at = 0; at < operands.length; at += OPERANDS) {
            long[] expected = results(operands[at], operands[at + 1], operands[at + 2]);
            for (int formula = 0; formula < RESULTS; formula++) {
                long given = actual.get();
                if (given != expected[formula]) {
                    return Optional.of("formula %d of %x, %x and %x gives %x instead of %x"
                            .formatted(
                                    formula + 1,
                                    operands[at],
                                    operands[at + 1],
                                    operands[at + 2],
                                    given,
                                    expected[formula]));
                }
            }
        }
        return Optional.empty();
    }

    private LongBuffer run(GpuDevice device, Dialect dialect, long[] operands) {
        int cases = operands.length / OPERANDS;
        ByteBuffer input = ByteBuffer.allocate(operands.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        input.asLongBuffer().put(operands);
        ByteBuffer output = ByteBuffer.allocate(cases * RESULTS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        String test = name().toLowerCase(Locale.ROOT);
        Kernel kernel = device.kernel(
                WgslLibrary.link(
                        "self-test of " + test,
                        WgslLibrary.resource("self_test.wgsl").replace("run_case(", "self_test_" + test + "(")),
                dialect);
        try (Lease lease = device.reserve("The self-test", input.capacity(), output.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), input);
            commands.dispatch(kernel, cases, new int[4], lease.buffer(0), lease.buffer(1));
            commands.read(lease.buffer(1), output);
            commands.await();
        }
        return output.asLongBuffer();
    }

    private long[] results(long a, long b, long c) {
        int x = (int) a;
        int y = (int) b;
        return switch (this) {
            case INT32 -> new long[] {x / y, x % y, Math.floorDiv(x, 7), x << (int) c, x >> (int) c, -x};
            case INT64 -> new long[] {a / b, a % b, a * b, a << c, a >> c, Long.numberOfLeadingZeros(a)};
            case DOUBLES ->
                ofDoubles(Double.longBitsToDouble(a), Double.longBitsToDouble(b), Double.longBitsToDouble(c));
        };
    }

    private static long[] ofDoubles(double a, double b, double c) {
        return DoubleStream.of(a * b + c, a / b, (a + b) - a, Math.fma(-1, a, a), Math.sqrt(a), a * b + a * c)
                .mapToLong(Double::doubleToLongBits)
                .toArray();
    }
}
