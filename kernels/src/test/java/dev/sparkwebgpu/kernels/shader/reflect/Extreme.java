package dev.sparkwebgpu.kernels.shader.reflect;

import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.kernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.sizedKernel;
import static dev.sparkwebgpu.kernels.shader.reflect.Reflections.storage;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_CALL_DEPTH;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_DEFINITION_DEPTH;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_ELSE_IF_ARMS;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_EXPRESSION_DEPTH;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_NESTING;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_RETURNS;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_SOURCE_CHARS;
import static dev.sparkwebgpu.kernels.shader.reflect.WgslReflection.MAX_VARIABLE_BYTES;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A family of valid sources that grow in one direction. Each declares one storage buffer, {@code data}.
 *
 * @param largest the largest size that reflection accepts
 * @param cause part of the message for any larger size
 */
record Extreme(String name, int largest, String cause, IntFunction<String> source) {
    private static final String DATA = storage("array<u32>");
    private static final String NESTED = "blocks, brackets and prefix operators are nested more than 64 deep";
    private static final String CHAINED = "an expression chains more than 256 operations";
    private static final String ARMS = "more than 256 else-if arms";
    private static final String DEFINITIONS = "starts a chain of more than 64 definitions";

    /** A function's body is the first level. */
    private static final int LEVELS = MAX_NESTING - 1;

    static List<Extreme> all() {
        return List.of(
                value("parentheses", LEVELS, NESTED, n -> "(".repeat(n) + "x" + ")".repeat(n)),
                value("prefix operators", LEVELS, NESTED, n -> "~".repeat(n) + "x"),
                value("calls", LEVELS, NESTED, n -> "abs(".repeat(n) + "x" + ")".repeat(n)),
                value("indices", LEVELS, NESTED, n -> "data[".repeat(n) + "x" + "]".repeat(n)),
                value("terms", MAX_EXPRESSION_DEPTH, CHAINED, n -> "x" + " + x".repeat(n)),
                value("members", MAX_EXPRESSION_DEPTH - 2, CHAINED, n -> "vec2(x, 1u)" + ".yx".repeat(n) + ".x"),
                value(
                        "terms in parentheses",
                        32,
                        CHAINED,
                        n -> "(".repeat(8) + "x" + (" + x".repeat(n) + ")").repeat(8)),
                body("blocks", LEVELS, NESTED, n -> "if x > 0u {".repeat(n) + "x++;" + "}".repeat(n)),
                body("templates", LEVELS, NESTED, n -> "var a: " + "array<".repeat(n) + "u32" + ", 1>".repeat(n) + ";"),
                body("else-if arms", MAX_ELSE_IF_ARMS, ARMS, n -> chain(n, "x++;")),
                body("nested else-if arms", MAX_ELSE_IF_ARMS / 2, ARMS, n -> chain(n, chain(n, "x++;"))),
                body(
                        "returns",
                        MAX_RETURNS,
                        "more than 2048 return statements",
                        n -> "if x == 1u { return; }".repeat(n)),
                body(
                        "variable size",
                        MAX_VARIABLE_BYTES / 16,
                        "bytes in each invocation",
                        n -> "var a: array<vec4u, " + n + ">; a[1].y = x; x += a[1].y;"),
                new Extreme(
                        "call chain",
                        MAX_CALL_DEPTH - 1,
                        "more than 64 functions",
                        n -> DATA
                                + kernel("call" + n + "();") + "fn call1() { data[0]++; }"
                                + links(n, "fn call%d() { call%d(); }")),
                new Extreme(
                        "constant chain",
                        MAX_DEFINITION_DEPTH,
                        DEFINITIONS,
                        n -> DATA + "const c1 = 1;" + links(n, "const c%d = c%d;") + sizedKernel("c" + n)),
                new Extreme(
                        "override chain",
                        MAX_DEFINITION_DEPTH,
                        DEFINITIONS,
                        n -> DATA + "override c1 = 1;" + links(n, "override c%d = c%d;") + sizedKernel("c" + n)),
                new Extreme(
                        "alias chain",
                        MAX_DEFINITION_DEPTH - 1,
                        DEFINITIONS,
                        n -> storage("T" + n) + "alias T1 = u32;" + links(n, "alias T%d = T%d;")
                                + kernel("data = 1u;")),
                new Extreme(
                        "struct chain",
                        MAX_DEFINITION_DEPTH - 1,
                        DEFINITIONS,
                        n -> storage("T" + n) + "struct T1 { a: u32 }" + links(n, "struct T%d { a: T%d }")
                                + kernel("data = T" + n + "();")),
                new Extreme(
                        "entry points",
                        WgslReflection.MAX_ENTRY_POINTS,
                        "more than 256 entry points",
                        n -> DATA
                                + kernel("")
                                + links(n, "@compute @workgroup_size(1) fn other%d() { data[0] = %du; }")));
    }

    /** Several limits at once: the longest expression in the last arm, in the deepest block of the deepest call. */
    static String deepest() {
        String statement = "x = x" + " + x".repeat(MAX_EXPRESSION_DEPTH) + ";";
        String arms = chain(MAX_ELSE_IF_ARMS, statement);
        String blocks = "if x > 0u {".repeat(LEVELS - 1) + arms + "}".repeat(LEVELS - 1);
        return DATA + kernel("call" + (MAX_CALL_DEPTH - 1) + "();")
                + links(MAX_CALL_DEPTH - 1, "fn call%d() { call%d(); }") + "fn call1() { var x = data[0];" + blocks
                + "data[0] = x; }";
    }

    /** A flat kernel, as the generated ones are, of exactly the longest length. */
    static String longest() {
        int lets = 30_000;
        String source = DATA
                + kernel("let v1 = data[0];" + links(lets, "let v%d = v%d * 3u + 1u;") + "data[0] = v" + lets + ";");
        return source + " ".repeat(MAX_SOURCE_CHARS - source.length());
    }

    /** Fills a pattern with each number from 2 to the last, and the one before it. */
    static String links(int last, String pattern) {
        return IntStream.rangeClosed(2, last)
                .mapToObj(i -> String.format(Locale.ROOT, pattern, i, i - 1))
                .collect(Collectors.joining());
    }

    private static String chain(int arms, String last) {
        return "if x == 0u {}" + links(arms, "else if x == %du { x += %du; }") + "else if x > 9u {" + last + "}";
    }

    private static Extreme value(String name, int largest, String cause, IntFunction<String> expression) {
        return body(name, largest, cause, n -> "x = " + expression.apply(n) + ";");
    }

    private static Extreme body(String name, int largest, String cause, IntFunction<String> statements) {
        return new Extreme(
                name, largest, cause, n -> DATA + kernel("var x = data[0];" + statements.apply(n) + "data[0] = x;"));
    }

    @Override
    public String toString() {
        return name;
    }
}
