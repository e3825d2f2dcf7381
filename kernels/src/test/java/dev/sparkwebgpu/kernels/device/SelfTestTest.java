package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.TestDevices;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelfTestTest {
    private static final long CASES = Long.getLong("sparkwebgpu.operands", 1 << 20);
    private static final int BATCH = 1 << 19;

    @ParameterizedTest
    @CsvSource({
        "NONE, ^$, ''",
        "INEXACT_DIVISION, DOUBLE_DIVISION, formula 2",
        "NO_DOUBLES, DOUBLE_.*, does not offer shader-f64",
        "NO_64_BITS, .*, does not offer shader-int64"
    })
    void aWeaknessCostsOnlyItsOwnCapabilities(Imitation imitation, String lost, String cause) {
        DeviceOptions options = new DeviceOptions(TestDevices.adapter(), OptionalLong.of(64 << 10), Map.of());
        try (GpuDevice device = GpuDevice.open(options.imitating(imitation))) {
            for (Capability capability : EnumSet.complementOf(EnumSet.of(Capability.SUBNORMALS))) {
                Optional<String> lack = device.lackOf(capability);
                assertEquals(capability.name().matches(lost), lack.isPresent(), capability + " " + lack);
                assertTrue(lack.orElse(cause).contains(cause), lack::toString);
            }
            assertTrue(
                    imitation != Imitation.NO_DOUBLES || device.capabilities().contains(Capability.SUBNORMALS));
        }
    }

    private static void assertJavas(ArithmeticCases cases, ToLongFunction<SplittableRandom> operand) {
        GpuDevice device = TestDevices.shared();
        Dialect integers = new Dialect(device.limits().workgroupSize(), Set.of(Capability.INT64), Imitation.NONE);
        SplittableRandom random = new SplittableRandom(Long.getLong("sparkwebgpu.seed", 1));
        for (long done = 0; done < CASES; done += BATCH) {
            assertEquals(
                    Optional.empty(), cases.firstMismatch(device, integers, BATCH, () -> operand.applyAsLong(random)));
        }
    }

    @Test
    void doublesFromIntegersAreJavas() {
        assertJavas(ArithmeticCases.DOUBLES, ArithmeticCases::anyDouble);
    }

    @Test
    void wideDivisionIsJavas() {
        assertJavas(ArithmeticCases.INT64, random -> {
            long value = random.nextBoolean()
                    ? random.nextLong() >> random.nextInt(64)
                    : (1L << random.nextInt(64)) + random.nextInt(-2, 3);
            return value == 0 ? Long.MIN_VALUE : value;
        });
    }
}
