package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Runs the arithmetic that drivers are known to get wrong, in the spelling that kernels use, and checks it. */
final class SelfTest {
    // The buffers of this many cases fit the smallest memory limit.
    private static final int CASES = 512;

    private final GpuDevice device;
    private final Imitation imitation;
    private final Random random = new Random(0);
    private final Map<Capability, String> lacks = new EnumMap<>(Capability.class);

    private SelfTest(GpuDevice device, Imitation imitation) {
        this.device = device;
        this.imitation = imitation;
    }

    /** Returns the cause of each capability that the device lacks, or throws if it fails even with 32-bit integers. */
    static Map<Capability, String> run(GpuDevice device, Imitation imitation) {
        SelfTest test = new SelfTest(device, imitation);
        test.failure(ArithmeticCases.INT32, Set.of(), test::integer).ifPresent(cause -> {
            throw new NoDeviceException("it fails the self-test for 32-bit integers: " + cause);
        });
        // Doubles that are made of integers are part of this test, because each operation below falls back on them.
        test.failure(ArithmeticCases.INT64, Set.of(), test::integer)
                .or(() -> test.failure(ArithmeticCases.DOUBLES, Set.of(), () -> ArithmeticCases.anyDouble(test.random)))
                .ifPresentOrElse(
                        cause -> Stream.of(Capability.values()).forEach(lost -> test.lacks.put(lost, cause)),
                        test::tryHardwareDoubles);
        return test.lacks;
    }

    private void tryHardwareDoubles() {
        Set<Capability> exact = EnumSet.copyOf(Dialect.OPERATIONS.keySet());
        if (failure(ArithmeticCases.DOUBLES, exact, this::normalDouble).isPresent()) {
            // An operation must also be exact beside the others, with which a driver might fuse it.
            exact.clear();
            for (Capability operation : Dialect.OPERATIONS.keySet()) {
                exact.add(operation);
                failure(ArithmeticCases.DOUBLES, exact, this::normalDouble).ifPresent(cause -> {
                    exact.remove(operation);
                    lacks.put(operation, cause);
                });
            }
        }
        failure(ArithmeticCases.DOUBLES, exact, () -> ArithmeticCases.anyDouble(random))
                .ifPresent(cause -> lacks.put(Capability.SUBNORMALS, cause));
    }

    private long integer() {
        return (random.nextLong() >> random.nextInt(Long.SIZE)) | 1;
    }

    /** No formula of these gives a subnormal, but some overflow. */
    private long normalDouble() {
        double[] special = {0.0, -0.0, 3.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        double value = random.nextInt(4) == 0
                ? special[random.nextInt(special.length)]
                : (random.nextBoolean() ? 4 : -8)
                        * Math.scalb(1 + random.nextDouble(), random.nextInt(1 << random.nextInt(10)));
        return Double.doubleToLongBits(value);
    }

    private Optional<String> failure(ArithmeticCases cases, Set<Capability> inHardware, LongSupplier operands) {
        Dialect dialect = new Dialect(device.limits().workgroupSize(), Set.copyOf(inHardware), imitation);
        try {
            return cases.firstMismatch(device, dialect, CASES, operands);
        } catch (WgpuException refusal) {
            String feature = inHardware.isEmpty() ? NativeDevice.INT64 : NativeDevice.FLOAT64;
            return Optional.of(
                    cases == ArithmeticCases.INT32 || device.features().contains(feature)
                            ? "its kernel does not compile: "
                                    + String.valueOf(refusal.getMessage())
                                            .strip()
                                            .replaceAll("\\s+", " ")
                            : "the driver does not offer " + feature);
        }
    }
}
