package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.assertRejected;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.entryPoint;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.kernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.sizedKernel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest {
    /** Every form of statement, and the corners of the grammar. */
    static final String TOUR = """
            requires readonly_and_readwrite_storage_textures;
            diagnostic(off, derivative_uniformity);
            /* outer /* @compute @workgroup_size(1) fn nested() {} */ still // a comment */
            // a line comment does not open /* a block
            const_assert größe > 1;
            ;
            @diagnostic(off, derivative_uniformity) @diagnostic(off, vendor.rule)
            @compute /**/ @workgroup_size(größe)
            fn main(@builtin(global_invocation_id) id: vec3<u32>,) {
                var a = id.x; var b: u32 = 2u; let c = 3u; const d = 4u;
                var pairs: array<vec2<u32>, 2>= array<vec2<u32>,2>(vec2(a), vec2<u32>(b, c,),);
                var single: vec2<u32>= pairs[0];
                let ordered = both(a < b, c > d) && a<b == (c>>1u>d);
                a <<= 1u; a >>= 1u; a %= 3u; a ^= b; a |= c; a &= d; a *= 2u; a /= 2u; a -= 1u; a--; b++;
                let p = &pairs; (*p)[1].x = bitcast<u32>(-1.5e-3f) * *&a;
                _ = 1li; _ = 0x1p-2f; _ = 1.lf;
                const_assert(d == 4u);
                switch a { case 1u, 2u, { } case 3u, default: { break; } }
                for (;;) { break; }
                for (a = 0u; a < 2u; step()) { if ordered { continue; } else if (!ordered) { ; } else { return; } }
                while a < b { a++; }
                loop { continuing { break if a >= b; } }
                { total = a; }
            }
            fn step() {}
            @must_use fn both(a: bool, b: bool) -> bool { return a & b; }
            var<workgroup> total: u32;
            const größe = 8;
            """;

    @Test
    void readsTheWholeGrammar() {
        assertEquals(new EntryPoint("main", new WorkgroupSize(8, 1, 1), 16, 9), entryPoint(TOUR));
    }

    @Test
    void skipsDirectives() {
        assertEquals(
                2,
                entryPoint("enable f16, subgroups,; requires a, b;" + sizedKernel("2"))
                        .workgroupSize()
                        .x());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "// only a comment"})
    void emptyModuleHasNoInterface(String source) {
        assertEquals(new ShaderInterface(List.of(), List.of()), WgslReflection.reflect(source));
    }

    @ParameterizedTest
    @ValueSource(chars = {'\n', 0x0B, '\f', '\r', 0x85, 0x2028, 0x2029})
    void everyLineBreakEndsAComment(char lineBreak) {
        assertEquals("main", entryPoint("// comment" + lineBreak + kernel("")).name());
    }

    @Test
    void countsLinesInCommentsAndWindowsFiles() {
        assertEquals(
                4, entryPoint("/* a\r\n/* b\r\n*/ */ // c\r\n" + kernel("")).line());
    }

    @Test
    void namesMayLieOutsideTheBasicPlane() {
        String name = Character.toString(0x10400);
        assertEquals(
                5,
                entryPoint("const " + name + " = 5;" + sizedKernel(name))
                        .workgroupSize()
                        .x());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        /* a /* b */                    # a block comment is never closed
        const a = $;                    # unexpected character '$'
        const a = 1 × 2;                # unexpected character U+00D7
        let a = 1;                      # expected a declaration but found 'let'
        const a: u32;                   # expected '=' but found ';'
        const a = 1                     # expected ';' but found the end of the source
        const a = (1;                   # expected ')' but found ';'
        const a = 1 + ;                 # expected an expression but found ';'
        alias A = array<u32;            # expected '>' but found ';'
        struct S { a: u32; }            # expected '}' but found ';'
        fn () {}                        # expected a name but found '('
        fn f() { if true { }            # '{' is never closed
        fn f() { if true return; }      # expected '{' but found 'return'
        fn f() { a + 1; }               # expected an assignment or a call but found '+'
        fn f() { switch 1 { a {} } }    # expected 'case' or 'default' but found 'a'
        fn first() {}                   # 'first' is already declared on line 1
        fn f() { f(); }                 # 'f' calls itself: f -> f
        fn f() { g(); } fn g() { f(); } # 'f' calls itself: f -> g -> f
        const a = b; const b = a + 1;   # 'a' is defined by itself: a -> b -> a
        struct S { a: A } alias A = S;  # 'S' is defined by itself: S -> A -> S
        const a = f(); fn f() {}        # 'a' is not constant: it uses the function 'f'
        """)
    void rejects(String source, String cause) {
        assertRejected("const first = 1;\n" + source, 2, cause);
    }

    @Test
    void missingSemicolonIsOnTheLineThatLacksIt() {
        assertRejected("fn f() {\nlet a = 1\n\nlet b = 2; }", 2, "expected ';' but found 'let'");
    }

    @Test
    @Timeout(60)
    void damagedSourceGivesAnInterfaceOrALine() {
        String source = TOUR + ConstantExpressionTest.DECLARATIONS
                + "@group(0) @binding(PLAN.tile.y) var<storage> data: array<Plan, SIZES[min(1, 2)] + TILE.x>;";
        List<String> pieces = List.of(source.split("\\b|(?<=\\W)", -1));
        Random random = new Random(1);
        int rejected = 0;
        for (int round = 0; round < 5_000; round++) {
            List<String> damaged = new ArrayList<>(pieces);
            damaged.set(random.nextInt(pieces.size()), pieces.get(random.nextInt(pieces.size())));
            String text =
                    String.join("", round % 10 == 0 ? damaged.subList(0, random.nextInt(pieces.size())) : damaged);
            try {
                WgslReflection.reflect(text);
            } catch (WgslException e) {
                assertTrue(e.line() >= 1 && e.line() <= text.lines().count() + 1, text);
                rejected++;
            }
        }
        assertTrue(rejected > 1_000 && rejected < 4_900, "rejected " + rejected);
    }
}
