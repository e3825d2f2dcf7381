package dev.sparkwebgpu.kernels.expr.regex;

import java.util.Collection;

/**
 * Refuses the patterns for which Java departs from plain backtracking. It does not take back what a lookaround or an atomic
 * group has captured. It does not go back into a repeated group that seems to match in one way only, nor restore the groups
 * within that, and it sets such a group once more after the rest of the pattern has matched.
 */
final class JavaShortcuts {
    private JavaShortcuts() {}

    static void check(Node root, Collection<Integer> readGroups) {
        check(root, readGroups, false);
    }

    private static void check(Node node, Collection<Integer> readGroups, boolean isRepeated) {
        if (node instanceof Node.Lookaround || node instanceof Node.Atomic) {
            Refusal.CAPTURE.when(hasAny(node, readGroups));
        }
        if (node instanceof Node.Repeat repeat && !repeat.isOptional() && seemsToHaveOneWay(repeat.body())) {
            Refusal.LINE_BREAK.when(hasOpenLineBreak(repeat.body()));
            if (repeat.body() instanceof Node.Group group) {
                boolean isPlain = group.shortest() > 0 && (!isRepeated || repeat.least() == repeat.most());
                Refusal.CAPTURE.when(hasAny(isPlain ? group.body() : group, readGroups));
            } else {
                Refusal.CAPTURE.when(hasAny(repeat.body(), readGroups));
            }
        }
        boolean repeats = isRepeated || (node instanceof Node.Repeat repeat && repeat.most() > 1);
        node.children().forEach(child -> check(child, readGroups, repeats));
    }

    private static boolean hasAny(Node node, Collection<Integer> groups) {
        return node.has(inner -> inner instanceof Node.Group group && groups.contains(group.number()));
    }

    private static boolean seemsToHaveOneWay(Node node) {
        if (node instanceof Node.Lookaround || node instanceof Node.LineBreak) {
            return true;
        }
        return !(node instanceof Node.Alternatives)
                && !(node instanceof Node.Repeat repeat && repeat.least() != repeat.most())
                && node.children().stream().allMatch(JavaShortcuts::seemsToHaveOneWay);
    }

    /** Whether backtracking could make a line break give up the second half of CR LF. */
    private static boolean hasOpenLineBreak(Node node) {
        return node instanceof Node.LineBreak
                || (!(node instanceof Node.Atomic || node instanceof Node.Lookaround)
                        && node.children().stream().anyMatch(JavaShortcuts::hasOpenLineBreak));
    }
}
