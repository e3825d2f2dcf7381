package dev.sparkwebgpu.kernels.shader.reflect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.Dialect;
import dev.sparkwebgpu.kernels.device.Imitation;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnportableConstructsTest {
    private static List<String> in(String statements) {
        return UnportableConstructs.in("""
                struct Pair { wide: vec2<u64>, narrow: u32 }
                const TEN = 10lu;
                fn made() -> Pair { return Pair(); }
                fn main(signed: i32, pair: ptr<function, Pair>) { %s }
                """.formatted(statements));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            let a = made().wide.x / 10; # Metal
            let a = 100 % TEN; # Metal
            (*pair).wide[0] /= 3; # Metal
            for (var a = select(1, TEN, true); a > 0; a /= 2) {} # Metal
            if (signed % 3 == 0) {} # remainder
            let a = i64(made().narrow); # sign
            let a = countOneBits(TEN << 1u); # 64 bits
            let a = bitcast<f64>(TEN); # Vulkan
            let a = 1.0 / f32(signed); # inexact
            loop { if (true) { var a: u32; } } # zeroed
            """)
    void eachKindIsFound(String statements, String reason) {
        List<String> found = in(statements);
        assertTrue(found.size() == 1 && found.get(0).contains(reason), found::toString);
    }

    @Test
    void theirSafeFormsAreNot() {
        assertEquals(
                List.of(),
                in(
                        "var b: u32; let a = 1u; { let a = TEN; } let c = a / made().narrow % u32(TEN); let d = i64(u64(a));"));
    }

    @Test
    void theLibraryHasNone() {
        Dialect dialect = new Dialect(1, Set.of(Capability.values()), Imitation.NONE);
        assertEquals(
                List.of(), UnportableConstructs.in(dialect.complete(new KernelSource("library", WgslLibrary.whole()))));
    }
}
