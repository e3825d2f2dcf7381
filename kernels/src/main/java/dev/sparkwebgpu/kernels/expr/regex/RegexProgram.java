package dev.sparkwebgpu.kernels.expr.regex;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A Java regular expression as data for the interpreter in regex.wgsl, or the reason why it has no such form. */
public final class RegexProgram {
    private record Source(String pattern, int group, String replacement) {}

    private static final Recent<Source, RegexProgram> PROGRAMS = new Recent<>(RegexProgram::compile);

    private final @Nullable Expr table;
    private final @Nullable String plainText;
    private final @Nullable Refusal refusal;

    private RegexProgram(@Nullable Expr table, @Nullable String plainText, @Nullable Refusal refusal) {
        this.table = table;
        this.plainText = plainText;
        this.refusal = refusal;
    }

    /** A program that gives one group of each match, where 0 is the whole match. */
    public static RegexProgram of(String pattern, int group) {
        return PROGRAMS.get(new Source(pattern, group, ""));
    }

    public static RegexProgram replacing(String pattern, String replacement) {
        return PROGRAMS.get(new Source(pattern, 0, replacement));
    }

    public Optional<Refusal> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** The operand that stands for a program which is not refused. */
    public Expr table() {
        return requireNonNull(table);
    }

    /** The one text that the pattern matches, if it is only a run of characters. */
    public Optional<String> plainText() {
        return Optional.ofNullable(plainText);
    }

    private static RegexProgram compile(Source source) {
        try {
            Parser.Parsed parsed = Parser.parse(source.pattern());
            Refusal.GROUP.when(source.group() < 0 || source.group() > parsed.groups());
            Replacement replacement = Replacement.parse(source.replacement(), parsed);
            TreeSet<Integer> groups = new TreeSet<>(List.of(0, source.group()));
            groups.addAll(replacement.groups());
            addReferences(parsed.root(), groups);
            JavaShortcuts.check(parsed.root(), groups);
            byte[] table = Assembler.assemble(parsed.root(), List.copyOf(groups), source.group(), replacement);
            return new RegexProgram(Constant.of(Primitive.BINARY, Datum.of(table)), plainText(parsed.root()), null);
        } catch (Refusal.RefusedException refused) {
            return new RegexProgram(null, null, refused.refusal);
        }
    }

    private static void addReferences(Node node, Set<Integer> groups) {
        if (node instanceof Node.Reference reference) {
            groups.add(reference.group());
        }
        node.children().forEach(child -> addReferences(child, groups));
    }

    private static @Nullable String plainText(Node root) {
        StringBuilder text = new StringBuilder();
        for (Node item : root instanceof Node.Sequence ? root.children() : List.of(root)) {
            if (!(item instanceof Node.One one && one.set().isSingle())) {
                return null;
            }
            text.appendCodePoint(one.set().bounds().get(0));
        }
        return text.isEmpty() ? null : text.toString();
    }
}
