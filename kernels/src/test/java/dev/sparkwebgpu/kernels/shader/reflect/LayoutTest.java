package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.storage;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.type;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        bool                        # bool                      # 4   # 4
        f16                         # f16                       # 2   # 2
        i32                         # i32                       # 4   # 4
        u64                         # u64                       # 8   # 8
        f64                         # f64                       # 8   # 8
        atomic<u32>                 # atomic<u32>               # 4   # 4
        atomic<i64>                 # atomic<i64>               # 8   # 8
        vec2u                       # vec2<u32>                 # 8   # 8
        vec3f                       # vec3<f32>                 # 12  # 16
        vec4i                       # vec4<i32>                 # 16  # 16
        vec3h                       # vec3<f16>                 # 6   # 8
        vec3<f64>                   # vec3<f64>                 # 24  # 32
        vec2<Word,>                 # vec2<u32>                 # 8   # 8
        mat3x2f                     # mat3x2<f32>               # 24  # 8
        mat2x3<f32>                 # mat2x3<f32>               # 32  # 16
        mat3x3h                     # mat3x3<f16>               # 24  # 8
        mat4x4<f64>                 # mat4x4<f64>               # 128 # 32
        array<vec3f, 5>             # array<vec3<f32>, 5>       # 80  # 16
        array<array<Word, 3>, N,>   # array<array<u32, 3>, 4>   # 48  # 4
        array<u32, (N >> 1)>        # array<u32, 2>             # 8   # 4
        array<u32, N << 1>          # array<u32, 8>             # 32  # 4
        array<vec3<u32>>            # array<vec3<u32>>          # 16  # 16
        """)
    void laysOut(String written, String spelling, long size, long alignment) {
        WgslType type = type("alias Word = Unsigned; alias Unsigned = u32; const N = 4;", written);
        assertEquals(spelling, type.toString());
        assertEquals(size, type.size());
        assertEquals(alignment, type.alignment());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        a: f32, b: vec3f, c: f32                       # [0, 16, 28]  # 32 # 16
        a: vec2f, b: f16,                              # [0, 8]       # 16 # 8
        a: u32, b: Inner, c: u32                       # [0, 8, 24]   # 32 # 8
        a: u32, b: array<Inner, 2>, c: vec3f           # [0, 8, 48]   # 64 # 16
        a: u32, @align(32) b: u32                      # [0, 32]      # 64 # 4
        @size(10) a: u32, b: f16, c: u32               # [0, 10, 12]  # 16 # 4
        a: u32, @size(N * 5) @align(N << 2) b: u32     # [0, 16]      # 48 # 4
        count: u32, items: array<vec3f>                # [0, 16]      # 32 # 16
        head: vec4f, items: array<u32>                 # [0, 16]      # 32 # 16
        """)
    void laysOutStructs(String members, String offsets, long size, long alignment) {
        String declarations = "struct S {" + members + "} struct Inner { x: f64, y: u32 }; const N = 4;";
        WgslType.Struct struct = (WgslType.Struct) type(declarations, "S");
        assertEquals(
                offsets,
                struct.members().stream()
                        .map(WgslType.Struct.Member::offset)
                        .toList()
                        .toString());
        assertEquals(size, struct.size());
        assertEquals(alignment, struct.alignment());
    }

    @Test
    void namesMembers() {
        WgslType items = new WgslType.RuntimeArray(WgslType.Scalar.F64);
        List<WgslType.Struct.Member> members = List.of(
                new WgslType.Struct.Member("count", WgslType.Scalar.U32, 0),
                new WgslType.Struct.Member("items", items, 8));
        assertEquals(new WgslType.Struct("S", members, 16, 8), type("struct S { count: u32, items: array<f64> }", "S"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        a: float                         # unknown type 'float'
        a: N                             # 'N' is not a type
        a: vec3                          # 'vec3' has 0 template arguments, but takes 1
        a: u32<f32>                      # 'u32' has 1 template arguments, but takes 0
        a: array<u32, 1, 2>              # 'array' has 3 template arguments, but takes 1 or 2
        a: vec2<vec2f>                   # vec2 needs a scalar type, not vec2<f32>
        a: array<u32, N - 4>             # an array's length must be from 1 to 2147483647, not 0
        a: array<array<u32>, 2>          # an array's element needs a type of fixed size, which array<u32> is not
        a: array<u32>, b: u32            # member 'a' needs a type of fixed size, which array<u32> is not
        a: Open                          # member 'a' needs a type of fixed size, which Open is not
        a: sampler                       # member 'a' needs a type of fixed size, which sampler is not
        @align(12) a: u32                # @align must be a power of two, not 12
        @align(4) a: vec4f               # @align of 'a' must be at least 16, not 4
        @size(8) a: vec3f                # @size of 'a' must be at least 12, not 8
        @size(8, 8) a: u32               # @size takes 1 argument, not 2
        @size(8) @size(8) a: u32         # duplicate attribute @size
        ""                               # struct 'S' has no members
        a: array<u32, 1 << 30>           # array<u32, 1073741824> takes 4294967296 bytes, and the limit for a type is 1073741824
        a: Huge, b: Huge                 # S takes 2147483648 bytes, and the limit for a type is 1073741824
        a: array<Huge, 0x7FFFFFFF>       # array<Huge, 2147483647> takes 2305843008139952128 bytes, and the limit for a type is 1073741824
        """)
    void rejects(String members, String cause) {
        String others = "const N = 4; struct Open { items: array<u32> } struct Huge { a: array<u32, 1 << 28> }\n";
        assertRejected(others + "struct S {" + members + "}\n" + storage("S"), 2, cause);
    }
}
