package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.planner.translate.Invocations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the calls of functions in an operator's text, which is all that an event log keeps of its expressions. */
final class PlanText {
    private static final Pattern TOKEN = Pattern.compile("(?<![\\w\\\\])([A-Za-z_]\\w*+)?\\(|\\(|\\)|#\\d");
    private static final Pattern COLUMN = Pattern.compile("#\\d++");
    private static final Pattern CUT = Pattern.compile(",? \\.\\.\\. \\d++ more fields");
    private static final int MATCHED_BEFORE_A_CUT = 200;
    // Calls of Java methods, as Spark 4 and Spark 3.5 print them.
    private static final Pattern STATIC_CALL = Pattern.compile(
            "static_invoke\\((?:\\w++\\.)*?(\\w++)\\$?\\.(\\w++)\\(|staticinvoke\\(class [\\w.]*?(\\w++)\\$?, [^ ]++ (\\w++), ");
    private static final Pattern EVALUATOR_CALL = Pattern.compile("invoke\\((?:\\w++\\.)*+(\\w+)Evaluator");
    // A column that an aggregate or a window has computed is named after the call, as in sum(f(x#1))#2.
    private static final char NAMES_A_COLUMN = '#';

    /** @param readsColumn whether a column is among its operands. Other "calls" are mostly types, or parts of a literal */
    record Call(String name, boolean readsColumn) {}

    private record Open(@Nullable String name, int columnsBefore, int callsBefore) {}

    private PlanText() {}

    static List<Call> callsIn(String operator) {
        String text = withFunctionNames(operator);
        List<Call> calls = new ArrayList<>();
        Deque<Open> open = new ArrayDeque<>();
        int columns = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            if (token.group().endsWith("(")) {
                open.push(new Open(token.group(1), columns, calls.size()));
            } else if (!token.group().equals(")")) {
                columns++;
            } else if (!open.isEmpty()) {
                Open call = open.pop();
                if (token.end() < text.length() && text.charAt(token.end()) == NAMES_A_COLUMN) {
                    calls.subList(call.callsBefore(), calls.size()).clear();
                } else if (call.name() != null) {
                    calls.add(new Call(call.name(), columns > call.columnsBefore()));
                }
            }
        }
        return calls;
    }

    private static String withFunctionNames(String text) {
        String named = STATIC_CALL.matcher(text).replaceAll(call -> {
            int owner = call.group(1) != null ? 1 : 3;
            String method = call.group(owner + 1);
            return Invocations.functionOf(call.group(owner) + "." + method, method) + (owner == 1 ? "((" : "(");
        });
        return EVALUATOR_CALL.matcher(named).replaceAll(call -> Invocations.functionOf("", call.group(1)) + "( ");
    }

    static int columnsIn(String text) {
        return (int) COLUMN.matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .count();
    }

    /** Spark cuts an operator's lists after 25 entries. The description of the whole plan usually has the rest. */
    static String uncut(String operator, String description) {
        return CUT.matcher(operator).replaceAll(cut -> {
            String before = operator.substring(Math.max(0, cut.start() - MATCHED_BEFORE_A_CUT), cut.start());
            int found = description.indexOf(before);
            int end = found < 0 ? -1 : description.indexOf('\n', found + before.length());
            return end < 0 ? "" : Matcher.quoteReplacement(description.substring(found + before.length(), end));
        });
    }
}
