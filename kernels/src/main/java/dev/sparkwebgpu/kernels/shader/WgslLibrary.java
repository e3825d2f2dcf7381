package dev.sparkwebgpu.kernels.shader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The WGSL that does not vary. A kernel gets just the declarations that it names, directly or not, so that it compiles
 * quickly and needs 64-bit types only if it uses them.
 */
public final class WgslLibrary {
    private static final List<String> FILES = List.of(
            "grid",
            "integer",
            "division",
            "float",
            "float_hardware",
            "float_integer",
            "float_rounding",
            "big",
            "date",
            "zone",
            "text",
            "text_edit",
            "heap",
            "list",
            "sortable",
            "sketch",
            "parse",
            "format",
            "like",
            "hash",
            "unsafe_row",
            "column",
            "runs",
            "cells",
            "binned",
            "moments",
            "join",
            "bloom",
            "host",
            "utf8",
            "float_formula",
            "math",
            "exponential",
            "logarithm",
            "power",
            "trigonometry",
            "hyperbolic",
            "float_parse",
            "float_format",
            "time_format",
            "time_parse",
            "time_cast",
            "letter_case",
            "text_search",
            "encoding",
            "digest",
            "regex",
            "regex_text",
            "url",
            "json",
            "json_path",
            "json_struct",
            "json_write",
            "csv",
            "self_test");

    private static final Pattern COMMENT = Pattern.compile("(?m) *//.*$");
    private static final Pattern NAME = Pattern.compile("(?<![\\w.])[A-Za-z]\\w*");
    // A declaration starts in the first column and runs until the next one does.
    private static final Pattern DECLARATION =
            Pattern.compile("(?ms)^(?:fn|const|struct|alias|var<private>) (\\w+).*?(?=^[a-z]|\\z)");

    private record Declaration(String wgsl, Set<String> names) {}

    private static final Map<String, Declaration> DECLARATIONS = readLibrary();

    private WgslLibrary() {}

    /** Returns the kernel in the resource {@code NAME.wgsl}, linked. */
    public static KernelSource kernel(String name) {
        return link(name, resource(name + ".wgsl"));
    }

    /** Appends to a kernel what it uses of the library. */
    public static KernelSource link(String name, String kernel) {
        return new KernelSource(name, withDeclarations(kernel, Set.of()));
    }

    /** Makes a linked kernel call other functions of the library, in place of some that it leaves undeclared. */
    public static String bind(KernelSource linked, Map<String, String> functions) {
        if (functions.keySet().stream().noneMatch(linked.wgsl()::contains)) {
            return linked.wgsl();
        }
        String renamed = NAME.matcher(linked.wgsl()).replaceAll(name -> functions.getOrDefault(name.group(), "$0"));
        return withDeclarations(
                renamed,
                DECLARATION
                        .matcher(renamed)
                        .results()
                        .map(match -> match.group(1))
                        .collect(Collectors.toSet()));
    }

    private static String withDeclarations(String kernel, Set<String> present) {
        StringBuilder wgsl = new StringBuilder(kernel);
        Set<String> seen = namesIn(COMMENT.matcher(kernel).replaceAll(""));
        Deque<String> pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            String name = pending.removeFirst();
            Declaration declaration = DECLARATIONS.get(name);
            if (declaration != null && !present.contains(name)) {
                wgsl.append('\n').append(declaration.wgsl()).append('\n');
                declaration.names().stream().filter(seen::add).forEach(pending::addLast);
            }
        }
        return wgsl.toString();
    }

    /** All declarations, for a check of those that no kernel of a test happens to use. */
    public static String whole() {
        return DECLARATIONS.values().stream().map(Declaration::wgsl).collect(Collectors.joining("\n", "", "\n"));
    }

    public static String resource(String file) {
        try (InputStream stream = WgslLibrary.class.getResourceAsStream("/dev/sparkwebgpu/kernels/wgsl/" + file)) {
            return new String(requireNonNull(stream, file).readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Map<String, Declaration> readLibrary() {
        return FILES.stream()
                .map(file ->
                        COMMENT.matcher(resource("library/" + file + ".wgsl")).replaceAll(""))
                .flatMap(wgsl -> DECLARATION.matcher(wgsl).results())
                .collect(Collectors.toUnmodifiableMap(
                        match -> match.group(1),
                        match -> new Declaration(match.group().strip(), namesIn(match.group()))));
    }

    private static Set<String> namesIn(String wgsl) {
        return NAME.matcher(wgsl)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
