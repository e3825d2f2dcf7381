package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Runs the arithmetic that drivers are known to get wrong, in the spelling that kernels use, and checks it. */
final class SelfTest {
    private static final int CASES = 256;
    private static final int OPERANDS = 3;
    private static final int RESULTS = 6;

    /** Java's results for one case. */
    private interface Oracle {
        long[] results(long a, long b, long c);
    }

    private SelfTest() {}

    /** Returns the capabilities that the device proves, or throws if it fails even with 32-bit integers. */
    static Set<Capability> run(GpuDevice device, boolean offersInt64, boolean offersFloat64) {
        Random random = new Random(0);
        LongSupplier integers = () -> (random.nextLong() >> random.nextInt(Long.SIZE)) | 1;
        if (!passes(device, "int32", integers, SelfTest::int32)) {
            throw new NoDeviceException("it fails the self-test for 32-bit integers");
        }
        if (!offersInt64 || !passes(device, "int64", integers, SelfTest::int64)) {
            return Set.of();
        }
        double[] special = {0.0, -0.0, 3.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        LongSupplier doubles = () -> Double.doubleToLongBits(
                random.nextInt(4) == 0 ? special[random.nextInt(special.length)] : random.nextGaussian() * 1000);
        if (!offersFloat64 || !passes(device, "float64", doubles, SelfTest::float64)) {
            return Set.of(Capability.INT64);
        }
        LongSupplier tiny = () -> random.nextBoolean() ? random.nextLong() >>> 11 : doubles.getAsLong();
        return passes(device, "float64", tiny, SelfTest::float64)
                ? Set.of(Capability.values())
                : Set.of(Capability.INT64, Capability.FLOAT64);
    }

    private static long[] int32(long a, long b, long c) {
        int x = (int) a;
        int y = (int) b;
        return new long[] {x / y, x % y, Math.floorDiv(x, 7), x << (int) c, x >> (int) c, -x};
    }

    private static long[] int64(long a, long b, long c) {
        return new long[] {a / b, a % b, a * b, a << c, a >> c, Long.numberOfLeadingZeros(a)};
    }

    private static long[] float64(long aBits, long bBits, long cBits) {
        double a = Double.longBitsToDouble(aBits);
        double b = Double.longBitsToDouble(bBits);
        double c = Double.longBitsToDouble(cBits);
        return DoubleStream.of(a * b + c, a / b, (a + b) - a, Math.fma(-1, a, a), Math.sqrt(a), a * b + a * c)
                .mapToLong(Double::doubleToLongBits)
                .toArray();
    }

    private static boolean passes(GpuDevice device, String test, LongSupplier operands, Oracle oracle) {
        ByteBuffer input = ByteBuffer.allocate(CASES * OPERANDS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        LongBuffer expected = LongBuffer.allocate(CASES * RESULTS);
        while (input.hasRemaining()) {
            long[] values = LongStream.generate(operands).limit(OPERANDS).toArray();
            Arrays.stream(values).forEach(input::putLong);
            expected.put(oracle.results(values[0], values[1], values[2]));
        }
        ByteBuffer actual = ByteBuffer.allocate(CASES * RESULTS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Kernel kernel = device.kernel(WgslLibrary.link(
                "self-test of " + test,
                WgslLibrary.resource("self_test.wgsl").replace("run_case(", "self_test_" + test + "(")));
        try (Lease lease = device.reserve("The self-test", input.capacity(), actual.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), input.flip());
            commands.dispatch(kernel, CASES, new int[4], lease.buffer(0), lease.buffer(1));
            commands.read(lease.buffer(1), actual);
            commands.await();
        }
        return actual.asLongBuffer().equals(expected.flip());
    }
}
