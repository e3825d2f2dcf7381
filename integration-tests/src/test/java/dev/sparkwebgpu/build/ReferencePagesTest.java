package dev.sparkwebgpu.build;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.planner.translate.AggregateRule;
import dev.sparkwebgpu.planner.translate.AggregateRules;
import dev.sparkwebgpu.planner.translate.FunctionRule;
import dev.sparkwebgpu.planner.translate.FunctionRules;
import dev.sparkwebgpu.planner.translate.WindowRules;
import dev.sparkwebgpu.runtime.env.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeps the generated tables in docs/ current. {@code -Dsparkwebgpu.rewriteDocs=true} rewrites them. */
@Tag("checkout")
class ReferencePagesTest {
    private static final Pattern GENERATED = Pattern.compile("(?s)(<!-- generated -->\n).*(<!-- /generated -->)");

    @Test
    void settings() throws IOException {
        StringBuilder table = new StringBuilder("| Setting | Default | Meaning |\n|---|---|---|\n");
        for (Setting setting : Setting.values()) {
            table.append(row(
                    "`" + setting.key() + "`",
                    setting.defaultValue().isEmpty() ? "" : "`" + setting.defaultValue() + "`",
                    setting.meaning()));
        }
        String limits = Arrays.stream(Limit.values())
                .map(limit -> "`" + limit.webGpuName() + "`")
                .collect(Collectors.joining(", "));
        table.append(row(
                "`" + Setting.PREFIX + "limits.NAME`",
                "the adapter's",
                "Lowers a limit, to stand in for a smaller device: " + limits));
        assertCurrent("configuration.md", table.toString());
    }

    @Test
    void expressions() throws IOException {
        assumeTrue(Session.IS_SPARK_4, "The page describes Spark 4");
        StringBuilder tables = new StringBuilder("| Family | Expressions |\n|---|---|\n");
        Map<String, List<String>> byCondition = new LinkedHashMap<>();
        for (FunctionRules.Family family : FunctionRules.FAMILIES) {
            String names = listed(family.rules().stream().map(FunctionRule::written));
            tables.append(names.isEmpty() ? "" : row(family.name(), names));
            for (FunctionRule<?> rule : family.rules()) {
                String name = rule.written().isEmpty() ? "`" + rule.type().getSimpleName() + "`" : rule.written();
                rule.conditions()
                        .forEach(condition -> byCondition
                                .computeIfAbsent(condition.otherwise(), key -> new ArrayList<>())
                                .add(name));
            }
        }
        tables.append(row("Aggregates", listed(AggregateRules.ALL.stream().map(AggregateRule::written))));
        tables.append(row("Window functions", WindowRules.WRITTEN));
        tables.append("\n| Expression | Has no kernel when |\n|---|---|\n");
        byCondition.forEach((condition, names) -> tables.append(row(String.join(", ", names), condition)));
        assertCurrent("supported.md", tables.toString());
    }

    @Test
    void functions() throws IOException {
        assumeTrue(Session.IS_SPARK_4, "The page describes Spark 4");
        List<FunctionCall> calls = FunctionCall.all();
        Map<FunctionCall, String> blockers = FunctionCall.blockersOf(calls);
        // Spark has replaced many of these by calls of Java methods, which a user would not recognise.
        blockers.forEach((call, reason) -> assertFalse(reason.matches(".*(invoke|evaluate).*"), call + ": " + reason));
        for (String name : List.of("aes_decrypt", "luhn_check", "sentences", "xpath", "xpath_int", "parse_json")) {
            assertTrue(blockers.containsValue(name + " is not supported"), name);
        }
        int onGpu = calls.size() - blockers.size();
        StringBuilder page = new StringBuilder(
                "Of %d functions, **%d (%d%%) run on the GPU**.\n\n| Family | On the GPU | On the CPU |\n|---|---|---|\n"
                        .formatted(calls.size(), onGpu, Math.round(100.0 * onGpu / calls.size())));
        calls.stream()
                .collect(Collectors.groupingBy(FunctionCall::family, TreeMap::new, Collectors.toList()))
                .forEach((family, members) -> page.append(row(
                        family,
                        listed(members.stream()
                                .filter(call -> !blockers.containsKey(call))
                                .map(call -> "`" + call.name() + "`")),
                        listed(members.stream().filter(blockers::containsKey).map(call -> "`" + call.name() + "`")))));
        assertCurrent("functions.md", page.toString());
    }

    private static String listed(Stream<String> names) {
        return names.filter(name -> !name.isEmpty()).collect(Collectors.joining(", "));
    }

    private static String row(String... cells) {
        return Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static void assertCurrent(String name, String generated) throws IOException {
        Path page = Path.of(System.getProperty("sparkwebgpu.docs", "../docs"), name);
        Matcher section = GENERATED.matcher(Files.readString(page));
        assertTrue(section.find(), page + " has no generated section");
        String current = section.replaceFirst("$1" + Matcher.quoteReplacement(generated) + "$2");
        if (Boolean.getBoolean("sparkwebgpu.rewriteDocs")) {
            Files.writeString(page, current);
        }
        assertEquals(
                current,
                Files.readString(page),
                "Run bin/test -Dtest=ReferencePagesTest -Dsparkwebgpu.rewriteDocs=true");
    }
}
