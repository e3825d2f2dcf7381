package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.entryPoint;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.sizedKernel;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConstantExpressionTest {
    static final String DECLARATIONS = """
            const TILE = vec3(16u, 8, 2);
            const SIZES: array<u32, 3> = array(32, 64, 128);
            const HALF: f32 = 1;
            const PLAN = Plan(vec2(3, 5), array(7, 9));
            struct Plan { tile: vec2u, steps: array<u32, 2> }
            alias Count = u32;
            """;

    /** Each line is an expression and its value. */
    private static final String CASES = """
            2 + 3 * 4 # 14
            (2 + 3) * 4 # 20
            20 - 4 - 3 # 13
            64 / 4 / 2 # 8
            -7 / 2 + 10 # 7
            -7 % 4 + 10 # 7
            7 - -1 # 8
            1u << 5 # 32
            256u >> 2u # 64
            (-16i >> 2u) + 5 # 1
            (12u & 10u) | (5u ^ 4u) # 9
            ~0u >> 28u # 15
            ~(-4i) # 3
            0x1f # 31
            0X1e+2 # 32
            0xAu # 10
            (0u - 1u) >> 24u # 255
            4294967296 / 1073741824 # 4
            u32(5000000000li / 1000000000li) # 5
            u32(0xFFFFFFFFFFFFFFFFlu >> 60u) # 15
            u32(-1i) >> 29u # 7
            i32(0xFFFFFFFFu) + 3 # 2
            u32(7.9) # 7
            u32(-3.5f) + 1 # 1
            u32(1e2) # 100
            u32(.5e+1f) # 5
            u32(3.) # 3
            u32(2.5lf * 2) # 5
            u32(0x1.8p3f) # 12
            u32(0x1.8 * 2) # 3
            u32(f32(16777217) - 16777200) # 16
            u32(2049h - 2040h) # 8
            u32(7.5 % 4.0) # 3
            u32(HALF / 2 * 10) # 5
            u32(true) + u32(bool(0)) + u32() # 1
            Count(6) # 6
            min(64u, 48) # 48
            max(3, 4) # 4
            clamp(300, 1, 256) # 256
            clamp(-3, 2, 256) # 2
            abs(-5) + abs(2) # 7
            sign(-5) + 3 # 2
            i32(sign(0.0)) + 1 # 2
            i32(3e9f) # 2147483520
            select(8, 16, TILE.x > 8u) # 16
            select(8, 16, !(1 <= 2) || (2 != 2 && 3 >= 1)) # 8
            select(1, 2, 0.0 == -0.0) # 2
            u32(ceil(2.1) + floor(2.9) + round(2.5) + trunc(-1.9)) # 6
            u32(sqrt(256f)) # 16
            u32(pow(2f, 5f) + exp2(3f)) # 40
            u32(ceil(log2(536870912f))) # 29
            countOneBits(0xF0F0u) # 8
            countLeadingZeros(256u) # 23
            countTrailingZeros(96u) # 5
            firstLeadingBit(100u) # 6
            firstLeadingBit(-100i) # 6
            firstTrailingBit(40u) # 3
            reverseBits(0x10000000u) # 8
            dot(TILE, vec3(1u, 2u, 3u)) # 38
            u32(all(TILE > vec3(2u))) + u32(any(TILE > vec3(8u))) * 2 # 2
            TILE.x * TILE.g # 128
            TILE[2] # 2
            TILE.zyx.x # 2
            (TILE * 2 + TILE).y # 24
            vec4<u32>(TILE.xy, 3, 4).z # 3
            vec2u(vec2f(1.5, 2.5)).y # 2
            vec3i(9).z + vec3i().x # 9
            max(TILE, vec3u(10)).y # 10
            SIZES[1] # 64
            array(1, 2, 3)[2] # 3
            array<u32, 2>(5, 6)[1] + array<u32, 4>()[3] # 6
            PLAN.tile.y * PLAN.steps[1] # 45
            Plan().steps[0] + 1 # 1
            """;

    static Stream<Arguments> cases() {
        return CASES.lines()
                .map(line -> line.split(" # ", 2))
                .map(parts -> Arguments.of(parts[0], Integer.parseInt(parts[1])));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void evaluates(String expression, int expected) {
        assertEquals(
                expected,
                entryPoint(DECLARATIONS + sizedKernel(expression))
                        .workgroupSize()
                        .x());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        1 / 0                       # division by zero in a constant expression
        1u % 0u                     # division by zero in a constant expression
        1u << 32u                   # cannot shift u32 by 32 bits
        1 << -1                     # cannot shift abstract int by -1 bits
        0x7FFFFFFFFFFFFFFF + 1      # 9223372036854775808 does not fit in abstract int
        4294967296u                 # 4294967296 does not fit in u32
        1u + -1                     # -1 does not fit in u32
        u32(1e39f)                  # 1.0E39 does not fit in f32
        u32(65520h)                 # 65520.0 does not fit in f16
        1u + 1i                     # cannot mix u32 and i32
        true + 1                    # cannot apply '+' to true and 1
        !1                          # cannot apply '!' to 1
        012                         # '012' is not a valid number
        12q                         # '12q' is not a valid number
        u32(sin(1.0))               # cannot evaluate sin() in a size or an index
        mat2x2f()[0].x              # cannot evaluate mat2x2<f32>() in a size or an index
        min(1)                      # min() has 1 arguments, but takes 2
        u32(1, 2)                   # u32() has 2 arguments, but takes 1
        u32(TILE)                   # cannot convert a vector to u32
        sqrt(4u)                    # expected a float, not 4
        countOneBits(1lu)           # expected a 32-bit integer, not 1
        select(1, 2, 3)             # the condition of select() must be a bool, not 3
        TILE.w                      # the vector has no member 'w'
        TILE.xg                     # the vector has no member 'xg'
        TILE[3]                     # a vector has no element 3
        (TILE + TILE.xy).x          # the vectors differ in length
        vec3(1, 2).x                # vec3 cannot be made of 2 components
        array()[0]                  # array() needs a type or an element
        SIZES[3]                    # array<u32, 3> has no element 3
        PLAN.size                   # Plan has no member 'size'
        Count                       # 'Count' is not a constant
        """)
    void rejects(String expression, String cause) {
        assertRejected(sizedKernel(expression) + DECLARATIONS, 1, cause);
    }

    @Test
    void reportsTheLineOfTheFaultyConstant() {
        assertRejected(sizedKernel("A") + "\nconst A = B;\nconst B: u32 = 1i;", 3, "cannot convert i32 to u32");
    }

    @Test
    void overrideWithoutTypeIsConcrete() {
        assertRejected("override N = 4;" + sizedKernel("N + 1u"), 1, "cannot mix i32 and u32");
    }

    @Test
    void evaluatesOnlyWhatTheInterfaceNeeds() {
        assertEquals(
                4,
                entryPoint("const ANGLE = atan(1.0);" + sizedKernel("4"))
                        .workgroupSize()
                        .x());
    }

    @Test
    void declarationHidesBuiltin() {
        assertEquals(
                9,
                entryPoint("alias max = u32;" + sizedKernel("max(9.5)"))
                        .workgroupSize()
                        .x());
    }
}
