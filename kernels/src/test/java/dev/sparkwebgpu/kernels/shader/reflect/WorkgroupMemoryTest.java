package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.entryPoint;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.kernel;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WorkgroupMemoryTest {
    static final String DECLARATIONS = """
            var<workgroup> tile: u32;
            var<workgroup> read: u32;
            var<workgroup> local_invocation_index: u32;
            struct Holder { tile: u32 }
            fn touch() { tile = 1u; }
            fn indirect() { touch(); }
            fn hidden(tile: u32) -> u32 { return tile; }
            fn pointer(p: ptr<function, u32>) {}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        u32                     # 16
        bool                    # 16
        atomic<i32>             # 16
        vec3f                   # 16
        vec3<f64>               # 32
        mat3x3f                 # 48
        array<u32, 5>           # 32
        array<bool, 8>          # 32
        array<vec3f, 3>         # 48
        array<f32, SIDE * SIDE> # 48
        Padded                  # 128
        """)
    void roundsEachVariableUp(String type, long bytes) {
        String declarations = "override SIDE = 3; struct Padded { a: u32, @align(64) b: u32 }" + "var<workgroup> a: "
                + type + "; var<workgroup> b: " + type + ";";
        assertEquals(
                2 * bytes,
                entryPoint(declarations + kernel("_ = &a; _ = &b; _ = &a;")).workgroupMemoryBytes());
    }

    static List<String> uses() {
        return List.of(
                "tile = 1u;",
                "tile++;",
                "(*&tile) += 1u;",
                "let p = &tile;",
                "indirect(); touch();",
                "let tile = tile;",
                "_ = tile; let tile = 1;",
                "{ let tile = 1; } _ = tile;",
                "if false { let tile = 1; } else { _ = tile; }",
                "if false {} else if tile > 0u {}",
                "for (var tile = 0; tile < 1; tile++) {} _ = tile;",
                "for (var i = 0u; i < 1u; i += tile + 1u) { let tile = 1; }",
                "while tile > 0u { let tile = 1; break; }",
                "loop { continuing { break if tile == 0u; } }",
                "switch 1 { case 1: { let tile = 1; } default: { _ = tile; } }",
                "let tile = 1; touch();",
                "var a = array(1, 2); _ = a[tile];");
    }

    static List<String> nonUses() {
        return List.of(
                "",
                "/* tile = 1u; */ // touch();\n",
                "let tile = 1; _ = tile;",
                "const tile = 1; { _ = tile; }",
                "var tile: u32; { let tile = 2; } tile = 1u;",
                "for (var tile = 0; tile < 1; tile++) { _ = tile; }",
                "loop { let tile = true; continuing { break if tile; } }",
                "_ = hidden(1u);",
                "var holder: Holder; holder.tile = 1u;",
                "let tiles = 1; let _tile = tiles;");
    }

    @ParameterizedTest
    @MethodSource("uses")
    void countsUsedVariable(String body) {
        assertEquals(16, entryPoint(kernel(body) + DECLARATIONS).workgroupMemoryBytes());
    }

    @ParameterizedTest
    @MethodSource("nonUses")
    void ignoresUnusedVariable(String body) {
        assertEquals(0, entryPoint(kernel(body) + DECLARATIONS).workgroupMemoryBytes());
    }

    @Test
    void fixedWordsAreNotUses() {
        String source = """
                fn load(p: ptr<storage, u32, read>) {}
                @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) { load(&data); }
                """;
        assertEquals(0, entryPoint(source + DECLARATIONS).workgroupMemoryBytes());
    }

    @Test
    void countsEachEntryPointAlone() {
        ShaderInterface shader = WgslReflection.reflect(DECLARATIONS + """
                @compute @workgroup_size(1) fn both() { read = tile; }
                @compute @workgroup_size(1) fn one() { touch(); }
                @compute @workgroup_size(1) fn none() {}
                """);
        assertEquals(
                List.of(32L, 16L, 0L),
                shader.entryPoints().stream()
                        .map(EntryPoint::workgroupMemoryBytes)
                        .toList());
    }

    @Test
    void sumsPast32Bits() {
        String declarations = "alias Huge = array<u32, 1 << 28>;"
                + "var<workgroup> a: Huge; var<workgroup> b: Huge; var<workgroup> c: Huge; var<workgroup> d: Huge;";
        assertEquals(
                1L << 32,
                entryPoint(declarations + kernel("a[0] = b[0] + c[0] + d[0];")).workgroupMemoryBytes());
    }

    @Test
    void rejectsRuntimeSizedVariable() {
        assertRejected(
                kernel("w[0] = 1;") + "\nvar<workgroup> w: array<u32>;",
                2,
                "workgroup variable 'w' needs a type of fixed size, which array<u32> is not");
    }
}
