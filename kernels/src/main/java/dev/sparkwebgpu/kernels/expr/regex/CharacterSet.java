package dev.sparkwebgpu.kernels.expr.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;

/**
 * A set of code points.
 *
 * @param bounds in ascending order, the first member of each range and then the code point after its last
 */
record CharacterSet(List<Integer> bounds) {
    static final int ASCII_END = 128;
    static final int END = Character.MAX_CODE_POINT + 1;

    CharacterSet {
        bounds = List.copyOf(bounds);
    }

    static CharacterSet of(int... members) {
        TreeSet<Integer> bounds = new TreeSet<>();
        for (int member : Arrays.stream(members).distinct().toArray()) {
            // Neighbours share a bound, which then cancels.
            for (int bound : new int[] {member, member + 1}) {
                if (!bounds.remove(bound)) {
                    bounds.add(bound);
                }
            }
        }
        return new CharacterSet(new ArrayList<>(bounds));
    }

    boolean contains(int codePoint) {
        return (boundsUpTo(codePoint) & 1) == 1;
    }

    /** Whether any code point from {@code first} up to but excluding {@code end} is a member. */
    boolean overlaps(int first, int end) {
        return contains(first) || changesWithin(first, end);
    }

    boolean hasSurrogates() {
        return overlaps(Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1);
    }

    boolean hasOnlySomeSurrogates() {
        return changesWithin(Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1);
    }

    /** Whether this can match a surrogate pair, or half of one. */
    boolean touchesPairs() {
        return hasSurrogates() || overlaps(Character.MIN_SUPPLEMENTARY_CODE_POINT, END);
    }

    boolean isSingle() {
        return bounds.size() == 2 && bounds.get(1) == bounds.get(0) + 1;
    }

    private boolean changesWithin(int first, int end) {
        return boundsUpTo(first) != boundsUpTo(end - 1);
    }

    private int boundsUpTo(int codePoint) {
        int found = Collections.binarySearch(bounds, codePoint);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
