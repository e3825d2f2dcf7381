package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.entryPoint;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.kernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.sizedKernel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkgroupSizeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        64              # 64 # 1 # 1
        8, 4            # 8  # 4 # 1
        2u, 3u, 4u      # 2  # 3 # 4
        2i, 0x10,       # 2  # 16 # 1
        WIDTH, HEIGHT   # 32 # 8 # 1
        DEPTH, 1, DEPTH # 4  # 1 # 4
        """)
    void readsOneToThreeAxes(String arguments, int x, int y, int z) {
        String later = "const WIDTH = 32; override HEIGHT = WIDTH / 4; @id(7) override DEPTH: i32 = HEIGHT / 2;";
        assertEquals(
                new WorkgroupSize(x, y, z),
                entryPoint(sizedKernel(arguments) + later).workgroupSize());
    }

    @Test
    void listsComputeEntryPointsOnly() {
        ShaderInterface shader = WgslReflection.reflect("""
                fn helper() {}
                @workgroup_size(2) @compute
                fn second() {}
                @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
                @compute @workgroup_size(3) fn first() {}
                """);
        assertEquals(
                List.of(
                        new EntryPoint("second", new WorkgroupSize(2, 1, 1), 0, 3),
                        new EntryPoint("first", new WorkgroupSize(3, 1, 1), 0, 5)),
                shader.entryPoints());
    }

    @Test
    void invocationsDoNotWrap() {
        assertEquals(24, new WorkgroupSize(2, 3, 4).invocations());
        assertEquals(1L << 32, new WorkgroupSize(1 << 16, 1 << 16, 1).invocations());
        assertEquals(Long.MAX_VALUE, new WorkgroupSize(1 << 30, 1 << 30, 1 << 4).invocations());
        assertThrows(IllegalArgumentException.class, () -> new WorkgroupSize(1, 0, 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        ""          # @workgroup_size takes 1 to 3 arguments, not 0
        1, 1, 1, 1  # @workgroup_size takes 1 to 3 arguments, not 4
        0           # a workgroup size must be from 1 to 2147483647, not 0
        1, -4       # a workgroup size must be from 1 to 2147483647, not -4
        4294967297  # a workgroup size must be from 1 to 2147483647, not 4294967297
        1.5         # a workgroup size must be an integer, not 1.5
        true        # a workgroup size must be an integer, not true
        vec2(1, 1)  # a workgroup size must be an integer, not a vector
        unknown     # 'unknown' is not declared
        variable    # 'variable' is not a constant
        function()  # 'function' is not constant
        """)
    void rejectsBadSizes(String arguments, String cause) {
        String declarations = "var<private> variable = 4; fn function() -> u32 { return 4u; }\n";
        assertRejected(declarations + sizedKernel(arguments), 2, cause);
    }

    @Test
    void rejectsMissingSize() {
        assertRejected("\n@compute fn main() {}", 2, "entry point 'main' has no @workgroup_size");
    }

    @Test
    void rejectsDuplicateAttributeOnAnyFunction() {
        assertRejected("@workgroup_size(1)\n" + sizedKernel("1"), 2, "duplicate attribute @workgroup_size");
        assertRejected(
                sizedKernel("1") + "\n@must_use @must_use fn unused() -> u32 { return 1u; }",
                2,
                "duplicate attribute @must_use");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@compute @workgroup_size(N) fn main() {}",
                "@compute @workgroup_size(M) fn main() {} override M = N * 2;",
                "@compute @workgroup_size(1) fn main() { f(); } fn f() { let n = N; }",
                "@compute @workgroup_size(1) fn main() { p++; } var<private> p = N;",
                "@compute @workgroup_size(1) fn main() { w[0] = 1; } var<workgroup> w: array<u32, N>;"
            })
    void rejectsNeededOverrideWithoutDefault(String use) {
        assertRejected(
                use + "\noverride N: u32;",
                2,
                "override 'N' needs a default, because kernels are given no pipeline constants");
    }

    @Test
    void allowsUnneededOverrideWithoutDefault() {
        String unused = "override N: u32; var<workgroup> w: array<u32, N>; fn f() { w[N - 1] = 1; }";
        assertEquals(0, entryPoint(unused + kernel("let N = 1; _ = N;")).workgroupMemoryBytes());
    }
}
