package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Writes random types that a storage buffer can have, and the declarations that they name. */
final class RandomTypes {
    private final Random random;
    private final List<String> declarations = new ArrayList<>();

    RandomTypes(Random random) {
        this.random = random;
    }

    String declarations() {
        Collections.shuffle(declarations, random);
        return String.join("\n", declarations) + "\n";
    }

    /** A type that may end in a runtime-sized array. */
    String any() {
        return switch (random.nextInt(4)) {
            case 0 -> "array<" + fixed(2) + ">";
            case 1 -> struct(2, "tail: array<" + fixed(1) + ">");
            default -> fixed(3);
        };
    }

    String fixed(int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 12)) {
            case 0 -> pick("i32", "u32", "f32");
            case 1 -> "vec" + length() + pick("<i32>", "<u32>", "<f32>", "i", "u", "f");
            case 2 -> "mat" + length() + "x" + length() + pick("<f32>", "f");
            case 3 -> pick("atomic<u32>", "atomic<i32>");
            case 4 -> pick("f64", "u64", "vec2<i64>", "vec3<f64>", "vec4<u64>");
            case 5, 6 -> "array<%s, %d%s>".formatted(fixed(depth - 1), 1 + random.nextInt(5), pick("", "u", " * 2,"));
            case 7 -> declare("alias %s = " + fixed(depth - 1) + ";");
            default -> struct(depth - 1, "");
        };
    }

    private String struct(int depth, String tail) {
        StringBuilder members = new StringBuilder();
        for (int member = random.nextInt(4); member >= 0; member--) {
            // Plain members can take any of these attributes, so that few sources are invalid.
            members.append(
                    random.nextInt(4) == 0
                            ? "%s m%d: %s, "
                                    .formatted(
                                            pick("@align(16)", "@align(64)", "@size(20)", "@size(36) @align(32)"),
                                            member,
                                            pick("u32", "vec2f", "vec3u"))
                            : "m%d: %s, ".formatted(member, fixed(depth)));
        }
        return declare("struct %s { " + members + tail + " }");
    }

    private String declare(String pattern) {
        String name = "T" + declarations.size();
        declarations.add(pattern.formatted(name));
        return name;
    }

    private int length() {
        return 2 + random.nextInt(3);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
