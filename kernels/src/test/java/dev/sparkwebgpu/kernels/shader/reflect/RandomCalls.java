package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes functions that call one another, and that use, hide or only seem to use the variables v0, v1, ... */
final class RandomCalls {
    private static final int FUNCTIONS = 4;
    private static final List<String> MENTIONS = List.of(
            "touch(V);",
            "if false { touch(V); }",
            "switch 1 { case 0, 2: { touch(V); } default: {} }",
            "{ let V = 1u; _ = V; }",
            "{ let V = 1u; } touch(V);",
            "{ let V = &V; touch(*V); }",
            "for (var V = 0u; V < 1u; V++) { _ = V; }",
            "for (var V = 0u; V < 1u; V++) {} touch(V);",
            "loop { const V = 2u; continuing { break if V > 1u; } }",
            "/* touch(V); /* nested */ touch(V); */",
            "// touch(V);\n",
            "_ = Members().V;");

    private RandomCalls() {}

    /** Each variable must be a struct with a member {@code word: u32}. */
    static String write(Random random, int variables) {
        StringBuilder source = new StringBuilder("struct Members {");
        IntStream.range(0, variables).forEach(variable -> source.append(" v" + variable + ": u32,"));
        source.append(" }\n");
        for (int function = 0; function <= FUNCTIONS; function++) {
            source.append(
                    function == FUNCTIONS ? "@compute @workgroup_size(1) fn main() {" : "fn f" + function + "() {");
            for (int statement = random.nextInt(4); statement > 0; statement--) {
                String mention = MENTIONS.get(random.nextInt(MENTIONS.size()));
                source.append(mention.replaceAll("touch\\((\\*?V)\\)", "($1).word = 1u")
                        .replace("V", "v" + random.nextInt(variables)));
            }
            for (int callee = 0; callee < function; callee++) {
                source.append(random.nextInt(3) == 0 ? "f" + callee + "();" : "");
            }
            source.append("}\n");
        }
        return source.toString();
    }
}
