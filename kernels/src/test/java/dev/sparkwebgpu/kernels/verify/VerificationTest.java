package dev.sparkwebgpu.kernels.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.Checkup;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Imitation;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerificationTest {
    @ParameterizedTest
    @CsvSource({"NONE, true", "NO_DOUBLES, true", "NO_64_BITS, false"})
    void eachFamilyThatADeviceCanRunPasses(Imitation imitation, boolean runsAll) {
        try (GpuDevice device = GpuDevice.open(TestDevices.options().imitating(imitation))) {
            Verification verification = Verification.of(device, Duration.ZERO, round -> {});

            assertTrue(verification.passed(), verification.findings()::toString);
            assertEquals(
                    runsAll,
                    verification.findings().stream()
                            .allMatch(finding -> finding.value().startsWith("passed")));
            assertTrue(
                    verification.findings().contains(new Checkup.Finding("32-bit integers", "passed on 5,000 rows")));
        }
    }

    @Test
    void aDeviceThatStopsWorkingFails() {
        GpuDevice device = GpuDevice.open(TestDevices.options());
        Verification verification = Verification.of(device, Duration.ZERO, round -> device.close());

        assertFalse(verification.passed());
        assertTrue(verification.findings().stream()
                .allMatch(finding -> finding.value().startsWith("FAILED")));
    }

    @Test
    void aWrongBitIsNamed() {
        List<List<Object>> given = List.of(List.of(1, 0.0), List.of(2, -0.0));

        assertEquals(
                "column 2 of row 2 is -0.0 instead of 0.0",
                assertThrows(
                                Trial.MismatchException.class,
                                () -> Trial.expect(Stream.of(Trial.row(1, 0.0), Trial.row(2, 0.0)), given))
                        .getMessage());
    }
}
