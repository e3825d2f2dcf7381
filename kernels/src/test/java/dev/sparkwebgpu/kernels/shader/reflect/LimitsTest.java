package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Extreme.links;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.entryPoint;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.kernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.sizedKernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.storage;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.type;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LimitsTest {
    @ParameterizedTest
    @MethodSource("dev.sparkwebgpu.kernels.shader.reflect.Extreme#all")
    void acceptsTheLimitAndRefusesMore(Extreme extreme) {
        ShaderInterface shader = WgslReflection.reflect(extreme.source().apply(extreme.largest()));
        assertEquals("main", shader.entryPoints().get(0).name());
        for (int size : new int[] {extreme.largest() + 1, 10_000}) {
            String source = "\n" + extreme.source().apply(size);
            WgslException exception = assertThrows(WgslException.class, () -> WgslReflection.reflect(source));
            assertEquals(2, exception.line());
            assertTrue(exception.getMessage().contains(extreme.cause()), exception.getMessage());
        }
    }

    @Test
    void limitsTheSource() {
        String longest = Extreme.longest();
        assertEquals("main", entryPoint(longest).name());
        assertRejected("\n" + longest, 2, "the source has 1048577 characters, and the limit is 1048576");
    }

    @Test
    void widthIsNotDepth() {
        String table = "const TABLE = array(" + "-(1 + 1), ".repeat(5_000) + "7);";
        String chains = "if true {} else if true {}".repeat(5_000);
        String comments = "/*".repeat(50_000) + "*/".repeat(50_000);
        String source = table + comments + "fn f() {" + chains + "}" + sizedKernel("TABLE[5000]");
        assertEquals(7, entryPoint(source).workgroupSize().x());
    }

    @Test
    void limitsTypesNestedThroughAliases() {
        String aliases = "alias T1 = array<array<u32, 1>, 1>;" + links(32, "alias T%d = array<array<T%d, 1>, 1>;");
        assertEquals(4, type(aliases, "T32").size());
        assertRejected(aliases + "\n" + storage("array<T32>"), 2, "arrays and structs are nested more than 64 deep");
    }

    @Test
    void limitsCallsThatMultiply() {
        String doubling = "fn call1() {}" + links(19, "fn call%1$d() { call%2$d(); call%2$d(); }");
        assertEquals("main", entryPoint(doubling + kernel("call19();")).name());
        assertRejected(
                doubling + "\n" + kernel("call19(); call19();"),
                2,
                "'main' has 6291446 tokens once its calls are inlined, and the limit is 4194304");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "var<private> big: array<f32, 10000>;",
                "var<private> big = Big();",
                "fn f() { var big: Big; }",
                "fn f() { var big = array<f32, 10000>(); }",
                "fn f() { const N = 100; { const N = N * N; var big: array<f32, N>; } }",
                "fn f() { const N = 10000; { const N = 1; } var big: array<f32, N>; }"
            })
    void limitsVariablesOfAnInvocation(String declaration) {
        assertRejected(
                "const N = 1; struct Big { a: array<f32, 10000> }\n" + declaration,
                2,
                "'big' takes 40000 bytes in each invocation, and the limit is 32768; use a storage buffer");
    }

    @Test
    void localConstantHidesALargerOne() {
        assertEquals(
                "main",
                entryPoint("const N = 10000;" + kernel("const N = 1; var a: array<f32, N>;"))
                        .name());
    }

    @Test
    void sharedDefinitionsAreEvaluatedOnce() {
        String numbers = "const c1 = 3;" + links(60, "const c%1$d = max(c%2$d, c%2$d);");
        String arrays = "const a1 = 5;" + links(60, "const a%1$d = array(a%2$d, a%2$d);");
        assertEquals(
                new WorkgroupSize(3, 5, 1),
                entryPoint(numbers + arrays + sizedKernel("c60, a60" + "[1]".repeat(59)))
                        .workgroupSize());
    }

    @Test
    void needsHalfOfADefaultStackAtMost() throws Exception {
        int levels = WgslReflection.MAX_NESTING - 1;
        String deep = "abs(".repeat(levels) + "c%2$d" + " + 0".repeat(WgslReflection.MAX_EXPRESSION_DEPTH - levels)
                + ")".repeat(levels);
        String constants = sizedKernel("c64") + "const c1 = 7;" + links(64, "const c%1$d = " + deep + ";");
        FutureTask<List<Integer>> sizes = new FutureTask<>(() -> Stream.of(constants, Extreme.deepest())
                .map(source -> entryPoint(source).workgroupSize().x())
                .toList());
        new Thread(null, sizes, "small-stack", 512 << 10).start();
        assertEquals(List.of(7, 1), sizes.get());
    }
}
