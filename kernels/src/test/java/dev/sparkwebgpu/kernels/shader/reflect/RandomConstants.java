package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Writes random constant expressions, and the declarations that they name. Most are well typed. */
final class RandomConstants {
    private static final List<String> INTEGERS = List.of("i32", "u32", "");
    private static final List<Long> EDGES = List.of(0L, 1L, 31L, 32L, 255L, 65_536L, 16_777_217L, 2_147_483_647L);

    private final Random random;
    private final List<String> declarations = new ArrayList<>();

    RandomConstants(Random random) {
        this.random = random;
    }

    /** In any order, which WGSL allows. */
    String declarations() {
        Collections.shuffle(declarations, random);
        return String.join("\n", declarations) + "\n";
    }

    /** An expression from 1 to {@code most} that depends on all the bits of a random one. */
    String size(int most) {
        return "(u32(%s) %% %du + 1u)".formatted(integer(pick(INTEGERS), 4), most);
    }

    /** The empty type is the abstract one. */
    private String integer(String type, int depth) {
        if (depth == 0) {
            long value = random.nextInt(4) == 0 ? pick(EDGES) : random.nextInt(40);
            String digits = random.nextBoolean() ? "0x" + Long.toHexString(value) : Long.toString(value);
            return digits + (type.isEmpty() ? "" : type.substring(0, 1));
        }
        Supplier<String> same = () -> integer(type, random.nextInt(depth));
        Supplier<String> sameOrAbstract = () -> integer(random.nextBoolean() ? type : "", random.nextInt(depth));
        return switch (random.nextInt(type.isEmpty() ? 11 : 15)) {
            case 0, 1 -> "(%s %s %s)".formatted(same.get(), word("+ - * / % & | ^"), sameOrAbstract.get());
            case 2 ->
                "(%s %s %s %s %s)".formatted(same.get(), word("+ - * /"), same.get(), word("+ - * %"), same.get());
            case 3 -> "(%s %s %du)".formatted(same.get(), word("<< >>"), random.nextInt(random.nextInt(32) + 1));
            case 4 -> "(%s%s)".formatted(type.equals("u32") ? "~" : word("- ~"), same.get());
            case 5 -> "%s(%s, %s)".formatted(word("min max"), same.get(), sameOrAbstract.get());
            case 6 -> "select(%s, %s, %s)".formatted(same.get(), sameOrAbstract.get(), bool(depth - 1));
            case 7 -> declare(type, same.get());
            case 8 ->
                "(vec3(%s, %s, %s) %s vec3(%s)).%s"
                        .formatted(
                                same.get(),
                                sameOrAbstract.get(),
                                same.get(),
                                word("+ - * &"),
                                same.get(),
                                word("x g z zyx.x xy[1]"));
            case 9 -> "array(%s, %s)[%d]".formatted(same.get(), sameOrAbstract.get(), random.nextInt(2));
            case 10 -> random.nextBoolean() ? "abs(" + same.get() + ")" : "clamp(" + same.get() + ", 3, 1000)";
            case 11 -> "%s(%s)".formatted(type, integer(pick(INTEGERS), depth - 1));
            case 12 -> "%s(%s)".formatted(type, real(word("f _").replace("_", ""), depth - 1));
            case 13 -> "%s(%s)".formatted(type, bool(depth - 1));
            default ->
                "%s(%s)"
                        .formatted(
                                word("countOneBits countLeadingZeros countTrailingZeros firstLeadingBit"
                                        + " firstTrailingBit reverseBits"),
                                same.get());
        };
    }

    private String real(String suffix, int depth) {
        if (depth == 0) {
            return word("0.1 .5 2.5 3. 1e3 7.25e-1 0x1.8p2 16777216.0 3e9") + suffix;
        }
        Supplier<String> same = () -> real(suffix, random.nextInt(depth));
        return switch (random.nextInt(5)) {
            case 0, 1 -> "(%s %s %s)".formatted(same.get(), word("+ - * / %"), same.get());
            case 2 -> "%s(%s)".formatted(word("ceil floor round trunc sqrt abs sign log2 -"), same.get());
            case 3 -> "%s(%s, %s)".formatted(word("min max pow"), same.get(), real("", 0));
            default -> suffix.isEmpty() ? declare("", same.get()) : "f32(" + integer(pick(INTEGERS), depth - 1) + ")";
        };
    }

    private String bool(int depth) {
        if (depth == 0) {
            return word("true false");
        }
        String type = pick(INTEGERS);
        return switch (random.nextInt(4)) {
            case 0 -> "(%s %s !%s)".formatted(bool(depth - 1), word("&& || == !="), bool(depth - 1));
            case 1 -> "%s(vec2(%s, %s))".formatted(word("all any"), bool(depth - 1), bool(depth - 1));
            default ->
                "(%s %s %s)".formatted(integer(type, depth - 1), word("< <= > >= == !="), integer(type, depth - 1));
        };
    }

    private String declare(String type, String value) {
        String name = "c" + declarations.size();
        boolean typed = !type.isEmpty() && random.nextBoolean();
        declarations.add("const " + name + (typed ? ": " + type : "") + " = " + value + ";");
        return name;
    }

    private String word(String choices) {
        return pick(List.of(choices.split(" ")));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
