package dev.sparkwebgpu.kernels.expr.regex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Parses the syntax of {@link Pattern}. Java checks each pattern first, so this need not find mistakes. */
final class Parser {
    private static final int LONGEST_PATTERN = 16_384;
    private static final int MOST_DEPTH = 50;
    private static final Pattern QUANTIFIER = Pattern.compile("([?*+]|\\{(\\d+)(?:,(\\d*))?})([?+]?)");
    private static final Pattern FLAGS = Pattern.compile("\\?([a-zA-Z-]*)([:)])");
    private static final Pattern LOOKAROUND = Pattern.compile("\\?(<?)([=!])");
    private static final Pattern GROUP_NAME = Pattern.compile("\\?<(\\w+)>");
    private static final Pattern CLASS_ESCAPE = Pattern.compile("[dDsSwWhHvV]|[pP](?:\\{[^}]*}|.)");
    private static final Pattern REFERENCE = Pattern.compile("([1-9])|k<(\\w+)>");
    private static final Pattern OCTAL = Pattern.compile("0([0-3][0-7]{2}|[0-7]{1,2})");
    private static final Pattern HEXADECIMAL = Pattern.compile("x\\p{XDigit}{2}|x\\{\\p{XDigit}+}|u\\p{XDigit}{4}");
    private static final Pattern SURROGATE_PAIR = Pattern.compile("u((?i:D[89AB]..))\\\\u((?i:D[C-F]..))");
    private static final Pattern CHARACTER_NAME = Pattern.compile("N\\{([^}]*)}");

    /** A pattern, with how many capturing groups it has and the numbers of those with names. */
    record Parsed(Node root, int groups, Map<String, Integer> names) {}

    private final Cursor cursor;
    private final Map<String, Integer> names = new HashMap<>();
    private final BitSet closedGroups = new BitSet();
    private Modes modes = Modes.NONE;
    private int groups;

    private Parser(String pattern) {
        cursor = Cursor.withoutQuotations(pattern);
    }

    static Parsed parse(String pattern) {
        Refusal.SIZE.when(pattern.length() > LONGEST_PATTERN);
        Refusal.INVALID.when(!Cursor.isValid(pattern));
        Parser parser = new Parser(pattern);
        Node root = parser.alternatives(0);
        return new Parsed(root, parser.groups, parser.names);
    }

    private Node alternatives(int depth) {
        Refusal.SIZE.when(depth > MOST_DEPTH);
        List<Node> options = new ArrayList<>();
        do {
            List<Node> items = new ArrayList<>();
            while (!cursor.isAtEnd() && !cursor.sees("|") && !cursor.sees(")")) {
                addItem(items, depth);
            }
            options.add(items.size() == 1 ? items.get(0) : new Node.Sequence(items));
        } while (cursor.take("|"));
        return options.size() == 1 ? options.get(0) : new Node.Alternatives(options);
    }

    private void addItem(List<Node> items, int depth) {
        if (!cursor.take("(")) {
            items.add(quantified(atom()));
            return;
        }
        Modes outer = modes;
        MatchResult flags = cursor.take(FLAGS);
        if (flags != null) {
            modes = modes.changedBy(flags.group(1));
            if (flags.group(2).equals(")")) {
                return;
            }
        }
        // The sequence keeps a capturing group apart from a quantifier that is not its own.
        Node group = flags != null ? new Node.Sequence(List.of(alternatives(depth + 1))) : group(depth + 1);
        cursor.take(")");
        modes = outer;
        items.add(quantified(group));
    }

    private Node group(int depth) {
        MatchResult look = cursor.take(LOOKAROUND);
        if (look != null) {
            return new Node.Lookaround(
                    alternatives(depth),
                    look.group(1).equals("<"),
                    look.group(2).equals("!"));
        }
        if (cursor.take("?>")) {
            return new Node.Atomic(alternatives(depth));
        }
        int number = ++groups;
        MatchResult name = cursor.take(GROUP_NAME);
        if (name != null) {
            names.put(name.group(1), number);
        }
        Node body = alternatives(depth);
        closedGroups.set(number);
        return new Node.Group(number, body);
    }

    private Node quantified(Node item) {
        MatchResult quantifier = cursor.take(QUANTIFIER);
        if (quantifier == null) {
            return item;
        }
        int least = quantifier.group(1).equals("+") ? 1 : 0;
        int most = quantifier.group(1).equals("?") ? 1 : Node.UNBOUNDED;
        if (quantifier.group(2) != null) {
            least = Integer.parseInt(quantifier.group(2));
            String upper = quantifier.group(3);
            most = upper == null ? least : upper.isEmpty() ? Node.UNBOUNDED : Integer.parseInt(upper);
        }
        // Java never goes back into one turn of a repeated \R, or of a possessive quantifier.
        if (quantifier.group(4).equals("+")) {
            return item instanceof Node.One
                    ? new Node.Repeat(item, least, most, Node.Greed.POSSESSIVE)
                    : new Node.Atomic(new Node.Repeat(new Node.Atomic(item), least, most, Node.Greed.GREEDY));
        }
        Node.Greed greed = quantifier.group(4).isEmpty() ? Node.Greed.GREEDY : Node.Greed.LAZY;
        return new Node.Repeat(item instanceof Node.LineBreak ? new Node.Atomic(item) : item, least, most, greed);
    }

    private Node atom() {
        if (cursor.sees("[")) {
            return new Node.One(CharacterClasses.of(cursor.takeClass(), modes));
        }
        int codePoint = cursor.takeCodePoint();
        Refusal.SYNTAX.when(codePoint == '{');
        return switch (codePoint) {
            case '\\' -> escape();
            case '.' -> new Node.One(CharacterClasses.dot(modes));
            case '^' -> anchor(modes.multiline() ? Node.Place.LINE_START : Node.Place.TEXT_START);
            case '$' -> anchor(modes.multiline() ? Node.Place.LINE_END : Node.Place.LAST_LINE_END);
            default -> literal(codePoint);
        };
    }

    private Node escape() {
        Refusal.SYNTAX.when(cursor.sees("G") || cursor.sees("X") || cursor.sees("b{"));
        MatchResult token = cursor.take(CLASS_ESCAPE);
        if (token != null) {
            return new Node.One(CharacterClasses.of("\\" + token.group(), modes));
        }
        token = cursor.take(REFERENCE);
        if (token != null) {
            return reference(token);
        }
        int spelled = spelledCodePoint();
        if (spelled >= 0) {
            return literal(spelled);
        }
        int letter = cursor.takeCodePoint();
        return switch (letter) {
            case 'A' -> anchor(Node.Place.TEXT_START);
            case 'z' -> anchor(Node.Place.TEXT_END);
            case 'Z' -> anchor(Node.Place.LAST_LINE_END);
            case 'b', 'B' -> new Node.WordBoundary(CharacterClasses.wordCharacters(modes), letter == 'B');
            case 'R' -> new Node.LineBreak(parse("\\r\\n|\\v").root());
            case 'c' -> literal(cursor.takeCodePoint() ^ 64);
            default -> {
                int control = "aefnrt".indexOf(letter);
                yield literal(control < 0 ? letter : "\007\033\f\n\r\t".charAt(control));
            }
        };
    }

    /** Takes an escape that gives a character's number or name, or else returns -1. */
    private int spelledCodePoint() {
        MatchResult token = cursor.take(SURROGATE_PAIR);
        if (token != null) {
            return Character.toCodePoint(
                    (char) Integer.parseInt(token.group(1), 16), (char) Integer.parseInt(token.group(2), 16));
        }
        token = cursor.take(HEXADECIMAL);
        if (token != null) {
            return Integer.parseInt(token.group().replaceAll("[xu{}]", ""), 16);
        }
        token = cursor.take(OCTAL);
        if (token != null) {
            return Integer.parseInt(token.group(1), 8);
        }
        token = cursor.take(CHARACTER_NAME);
        return token == null ? -1 : Character.codePointOf(token.group(1));
    }

    private Node reference(MatchResult token) {
        int group = token.group(1) == null
                ? names.getOrDefault(token.group(2), 0)
                : cursor.takeGroupNumber(Integer.parseInt(token.group(1)), groups);
        Refusal.REFERENCE.when(modes.ignoresCase() || !closedGroups.get(group));
        return new Node.Reference(group);
    }

    private Node anchor(Node.Place place) {
        return new Node.Anchor(place, modes.unixLines());
    }

    private Node literal(int codePoint) {
        return new Node.One(CharacterClasses.literal(codePoint, modes));
    }
}
