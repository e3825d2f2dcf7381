package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest {
    @Test
    void listsEveryResourceBySlot() {
        List<Binding> bindings = WgslReflection.reflect("""
                @group(1) @binding(0) var<uniform> scale: vec3f;
                @binding(LAST) @group(0) var<storage, read_write> output: array<vec3u>;
                @group(0) @binding(2u) var<storage, read,> input: array<f64, 3>;
                @group(0,) @binding(0x1) var<storage> count: u32;
                @group(2) @binding(1) var image: texture_storage_2d<r32float, write>;
                @group(2) @binding(0) var nearest: sampler;
                @group(2) @binding(2) var<storage> many: binding_array<array<u32>, 4>;
                var<private> counter: u32;
                var<workgroup> tile: u32;
                const LAST = 10;
                """).bindings();
        assertEquals(
                List.of(
                        "0.1 count READ_ONLY_STORAGE u32, 4 bytes, line 4",
                        "0.2 input READ_ONLY_STORAGE array<f64, 3>, 24 bytes, line 3",
                        "0.10 output STORAGE array<vec3<u32>>, 16 bytes, line 2",
                        "1.0 scale UNIFORM vec3<f32>, 12 bytes, line 1",
                        "2.0 nearest OTHER sampler, 0 bytes, line 6",
                        "2.1 image OTHER texture_storage_2d<r32float, write>, 0 bytes, line 5",
                        "2.2 many OTHER binding_array<array<u32>, 4>, 0 bytes, line 7"),
                bindings.stream().map(BindingTest::describe).toList());
    }

    @Test
    void rejectsSharedSlot() {
        assertRejected("""
                @group(0) @binding(1) var<storage> a: u32;
                @group(1) @binding(1) var<storage> b: u32;
                @group(0) @binding(2 - 1) var<storage> c: u32;
                """, 3, "'c' has @group(0) @binding(1), as 'a' on line 1 does");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        var<push_constant> a: u32;                          # 'a' is a push constant; use a uniform buffer instead
        var<function> a: u32;                               # 'a' cannot be in the address space 'function'
        var a: u32;                                         # 'a' needs an address space, as in var<storage> or var<private>
        @binding(0) var<storage> a: u32;                    # 'a' has no @group
        @group(0) var<uniform> a: u32;                      # 'a' has no @binding
        @group(0) @binding(-1) var<uniform> a: u32;         # @binding must be from 0 to 2147483647, not -1
        @group @binding(0) var<uniform> a: u32;             # @group takes 1 argument, not 0
        @group(0) @group(1) var<uniform> a: u32;            # duplicate attribute @group
        @group(0) @binding(0) var<storage> a;               # 'a' needs a type
        @group(0) @binding(0) var<storage, write> a: u32;   # 'a' must be read or read_write, not write
        @group(0) @binding(0) var<uniform> a: array<u32>;   # uniform 'a' needs a type of fixed size, which array<u32> is not
        """)
    void rejects(String declaration, String cause) {
        assertRejected("\n" + declaration, 2, cause);
    }

    private static String describe(Binding binding) {
        return binding.group() + "." + binding.binding() + " " + binding.name() + " " + binding.kind() + " "
                + binding.type() + ", " + binding.minimumBytes() + " bytes, line " + binding.line();
    }
}
