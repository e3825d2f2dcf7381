package dev.sparkwebgpu.kernels.op.user;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserKernelTest {
    private static final List<KernelColumn> INPUT = List.of(
            new KernelColumn("x", "FLOAT", Primitive.FLOAT),
            new KernelColumn("big", "BIGINT", Primitive.LONG),
            new KernelColumn("list", "ARRAY<INT>", new ListOf(Primitive.INT)),
            new KernelColumn("name", "STRING", Primitive.STRING),
            new KernelColumn("twin", "INT", Primitive.INT),
            new KernelColumn("TWIN", "INT", Primitive.INT));
    private static final List<KernelColumn> OUTPUT = List.of(
            new KernelColumn("y", "INT", Primitive.INT),
            new KernelColumn("ys", "ARRAY<INT>", new ListOf(Primitive.INT)),
            new KernelColumn("big", "INT", Primitive.INT));
    private static final String Y = "@group(0) @binding(0) var<storage, read_write> y: array<u32>;\n";
    private static final String MAIN = "@compute @workgroup_size(1) fn main() {}";

    private static UserKernel bind(String wgsl) {
        return UserKernel.bind(wgsl, INPUT, OUTPUT, String::equalsIgnoreCase);
    }

    private static void assertMistake(int line, String cause, org.junit.jupiter.api.function.Executable action) {
        WgslException mistake = assertThrows(WgslException.class, action);
        assertEquals(line, mistake.line(), mistake.getMessage());
        assertTrue(mistake.getMessage().contains(cause), mistake.getMessage());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        var<storage> z: array<f32>                  # 'z' is read, so it must name an input column, one of [x, big,
        var<storage, read_write> x: array<f32>      # 'x' is read_write, so it must name an output column, one of [y,
        var<storage, read_write> Y: array<i32>      # 'Y' names an output column that another binding has
        var<storage> x: array<f64>                  # 'x' is array<f64>, but a column of FLOAT needs array<f32>
        var<storage> x: array<f32, 64>              # 'x' is array<f32, 64>, but a column of FLOAT needs array<f32>
        var<storage> x: array<vec2f>                # but a column of FLOAT needs array<f32>
        var<storage> list: array<vec3i>             # needs array<array<i32, LENGTH>> or array<i32>
        var<storage> name: array<u32>               # the column 'name' is STRING, but a kernel can bind only INT,
        var<storage> twin: array<i32>               # 'twin' could be any of 2 columns
        var<storage> list_offsets: array<u32>       # 'list_offsets' needs 'list' to be an input column of arrays
        var<storage> y_offsets: array<u32>          # 'y_offsets' needs 'y' to be an input column of arrays
        var<storage, read_write> ys: array<i32>     # 'ys' has no length
        var<storage, read_write> big: array<i32>    # 'big' is array<i32>, but a column of BIGINT needs array<i64>
        var<uniform> scale: f32                     # the only one that a kernel gets is row_count: u32
        var<uniform> row_count: i32                 # the only one that a kernel gets is row_count: u32
        var picture: texture_2d<f32>                # 'picture' must be a buffer in @group(0)
        """)
    void refusesABinding(String declaration, String cause) {
        assertMistake(2, cause, () -> bind(Y + "@group(0) @binding(1) " + declaration + ";\n" + MAIN));
    }

    @Test
    void needsOneEntryPointAndAnOutput() {
        assertMistake(1, "needs one @compute function, but this has 0", () -> bind(Y));
        assertMistake(3, "but this has 2", () -> bind(Y + MAIN + "\n" + MAIN.replace("main", "other")));
        assertMistake(1, "the kernel writes nothing: bind one of [y, ys, big]", () -> bind(MAIN));
    }

    /** The first two would abort the process in the compiler. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        u32(countLeadingZeros(u64(y[0])))    # write countLeadingZeros(u32(x))
        u32(firstLeadingBit(1lu << y[0]))    # write firstLeadingBit(u32(x))
        u32(exp(f64(y[0])))                  # write exp(f32(x))
        u32(pow(2.0, 0.5lf))                 # write pow(f32(x))
        """)
    void keepsWideValuesFromNarrowBuiltins(String value, String cause) {
        assertMistake(3, cause, () -> bind(assigning(value)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        countLeadingZeros(u32(1lu << y[0]))      # 31
        countOneBits(y[0] + 7u) + u32(f64(y[0])) # 3
        u32(exp(f32(f64(y[0]) + 1.0lf)))         # 2
        """)
    void allowsNarrowValuesBesideWideOnes(String value, int expected) {
        assertArrayEquals(new int[] {expected}, run(TestDevices.shared(), assigning(value), 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        nothing              # no definition in scope for identifier: `nothing`
        1.5f                 # cannot convert elements of `f32` to `u32`
        y[0] + i32(y[1])     # Operation Add can't work with
        """)
    void reportsTheCompilersMistakesByLine(String value, String cause) {
        UserKernel kernel = bind(assigning(value));
        assertMistake(3, cause, () -> new CompiledUserKernel(TestDevices.shared(), kernel));
    }

    @Test
    void reportsTheLineInsideAFunctionThatIsCalled() {
        UserKernel kernel =
                bind(assigning("other(1)") + "\nfn other(a: i32) -> u32 {\n let b = y[0];\n return b + a;\n}");
        assertMistake(7, "Add", () -> new CompiledUserKernel(TestDevices.shared(), kernel));
    }

    @Test
    void checksTheDevicesLimits() {
        try (GpuDevice small =
                TestDevices.open(Map.of(Limit.WORKGROUP_INVOCATIONS, 128L, Limit.WORKGROUP_MEMORY_BYTES, 16_384L))) {
            String wide = Y + MAIN.replace("(1)", "(16, 16)");
            assertMistake(2, "needs 256, but maxComputeInvocationsPerWorkgroup is 128", () -> run(small, wide, 1));
            String roomy = assigning("tile[y[0]]") + "var<workgroup> tile: array<u32, 5000>;";
            assertMistake(2, "needs 20000, but maxComputeWorkgroupStorageSize is 16384", () -> run(small, roomy, 1));
        }
    }

    @Test
    void outputsStartAtZeroInAPooledBuffer() {
        String adding = Y + "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {"
                + "y[id.x] += id.x + 1u; }";
        for (int run = 0; run < 2; run++) {
            assertArrayEquals(new int[] {1, 2, 3}, run(TestDevices.shared(), adding, 3));
        }
    }

    /** The first kernel fills workgroup memory. The second has the same variables, and sums what they start with. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        1     # @builtin(workgroup_id) group: vec3u
        3, 5  # @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) zero0_index: u32,
        64    # own: Alias, @builtin(workgroup_id) group: vec3u""")
    void workgroupMemoryStartsAtZero(String size, String parameters) {
        String kernel = Y + """
            struct Own { @builtin(local_invocation_index) index: u32 }
            alias Alias = Own;
            struct Cell { count: atomic<u32>, pair: array<vec2u, 3>, flag: bool }
            const SIDE = 7;
            var<workgroup> cells: array<array<Cell, SIDE>, 11>;
            var<workgroup> single: u32;
            fn swap(fill: u32) -> u32 {
                var sum = single;
                single = fill;
                for (var at = 0u; at < 11 * SIDE * 3; at++) {
                    let cell = &cells[at / 21][at / 3 %% SIDE];
                    sum |= atomicExchange(&(*cell).count, fill) | (*cell).pair[at %% 3].y | u32((*cell).flag);
                    (*cell).pair[at %% 3] = vec2(fill);
                    (*cell).flag = fill != 0u;
                }
                return sum;
            }
            @compute @workgroup_size(%s) fn main(%s) { y[group.x] |= swap(%s); } // No line break follows.""";
        int rows = 1000;
        run(TestDevices.shared(), kernel.formatted(size, parameters, "77u"), rows);

        assertArrayEquals(new int[rows], run(TestDevices.shared(), kernel.formatted(size, parameters, "0u"), rows));
    }

    @Test
    void theClearingOfWorkgroupMemoryMovesNoLineAndCannotBeRedefined() {
        String shared = "\nvar<workgroup> w: u32;";
        assertMistake(3, "Add", () -> run(TestDevices.shared(), assigning("w + 1i") + shared, 1));
        assertMistake(
                6,
                "cannot be redefined",
                () -> run(TestDevices.shared(), assigning("w") + shared + "\nfn workgroupBarrier() {}", 1));
    }

    private static String assigning(String value) {
        return Y + "@compute @workgroup_size(1) fn main() {\n y[0] = " + value + ";\n}";
    }

    private static int[] run(GpuDevice device, String wgsl, int rows) {
        ByteBuffer output = ByteBuffer.allocate(rows * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        new CompiledUserKernel(device, bind(wgsl)).run(rows, List.of(), List.of(output));
        int[] values = new int[rows];
        output.asIntBuffer().get(values);
        return values;
    }
}
