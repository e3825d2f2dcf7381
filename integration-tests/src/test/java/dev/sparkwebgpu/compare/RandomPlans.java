package dev.sparkwebgpu.compare;

import java.util.Random;

/**
 * Seeded queries that are trees of operators, each with the columns {@code id, k, j, v, s}. A limit, a {@code first} or
 * a sum that may overflow is put only where Spark itself repeats the order of the rows.
 */
final class RandomPlans {
    /** Where the order of a plan's rows comes from. */
    enum Order {
        FILES,
        /** A merge join's keys, or a sort with no ties. */
        KEYS,
        OPEN
    }

    /** {@code hasRanges} says that a shuffle samples its bounds, which Spark does not repeat. */
    record Plan(String sql, Order order, boolean hasRanges) {
        Plan then(String template, Order next) {
            return new Plan(
                    template.replace("$", "(" + sql + ")"), next, hasRanges || template.contains("ORDER BY id,"));
        }
    }

    // The first file has the largest long, and later ones 1 and -1. One value of k has a zero to divide by.
    static final String COLUMNS = """
        id, int(pmod(hash(id), %d)) k, nullif(int(id %% 11), 4) j,
        CASE id WHEN 0 THEN 9223372036854775807 WHEN 301 THEN -1 WHEN 902 THEN 1 ELSE 0 END v, string(pmod(hash(id, 1), 500)) s""";

    private final Random random;

    RandomPlans(long seed) {
        random = new Random(seed);
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    Plan next() {
        Plan plan = tree(1 + random.nextInt(3));
        return random.nextBoolean() ? plan : observed(plan);
    }

    private Plan tree(int depth) {
        if (depth == 0) {
            return scan(oneOf("large", "small", "text"));
        }
        return switch (random.nextInt(8)) {
            case 0 -> join(scan("large"), scan(oneOf("small", "small", "text")), "JOIN");
            case 1, 2, 3 ->
                join(
                        tree(depth - 1),
                        tree(random.nextInt(depth)),
                        oneOf("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN"));
            case 4 -> observed(tree(depth - 1));
            default -> unary(tree(depth - 1));
        };
    }

    private Plan scan(String table) {
        String filter = table.equals("large") ? "" : " WHERE " + oneOf("j < 7", "k < 40", "s > '2'");
        return new Plan("SELECT id, k, j, v, s FROM " + table + filter, Order.FILES, false);
    }

    private Plan join(Plan left, Plan right, String kind) {
        // Spark's sort moves ties when it meets a null key.
        boolean hasNullKeys = random.nextInt(4) == 0;
        String condition = (hasNullKeys ? "a.k = b.k AND a.j = b.j" : "a.k = b.k")
                + oneOf(
                        "",
                        "",
                        "",
                        " AND a.id <> b.id",
                        " AND 100 div (a.k + b.k - 140) < 50",
                        // One condition has no kernel, and the other a kernel that may doubt a row.
                        " AND (a.j = b.j OR soundex(a.s) < b.s)",
                        " AND regexp_count(concat(a.s, b.s), '[12]') > 1");
        String columns = kind.matches("SEMI.*|ANTI.*")
                ? "a.*"
                : kind.equals("JOIN")
                        ? "a.id, " + oneOf("a.k", "b.k") + ", b.j, a.v, b.s"
                        : "coalesce(a.id, b.id) id, " + (kind.startsWith("LEFT") ? "a.k" : "coalesce(b.k, a.k) k")
                                + ", b.j, a.v, a.s";
        return new Plan(
                "SELECT %s FROM (%s) a %s (%s) b ON %s".formatted(columns, left.sql(), kind, right.sql(), condition),
                left.order() == Order.FILES && right.order() == Order.FILES && !hasNullKeys ? Order.KEYS : Order.OPEN,
                left.hasRanges() || right.hasRanges());
    }

    private Plan unary(Plan input) {
        return switch (random.nextInt(11)) {
            case 9 ->
                input.then(
                        "SELECT min(id) id, g.k, g.j, max(v) v, 's' s FROM (SELECT *, struct(k, j) g FROM $) GROUP BY g",
                        Order.OPEN);
            case 10 ->
                input.then(
                        "SELECT /*+ BROADCAST(b) */ a.* FROM $ a "
                                + oneOf("JOIN", "LEFT JOIN", "SEMI JOIN", "ANTI JOIN")
                                + " (SELECT * FROM small WHERE id < 1004) b ON "
                                + oneOf("a.j < b.j", "100 div (a.k + b.j - 75) > 1", "soundex(a.s) < b.s"),
                        input.order());
            case 0 -> input.then("SELECT * FROM $ WHERE id % 3 <> 1", input.order());
            case 1 -> input.then("SELECT id, k, int(100 div (k - 70)) j, v, s FROM $", input.order());
            case 2 ->
                input.then("SELECT min(id) id, k, int(count(*) % 5) j, max(v) v, 's' s FROM $ GROUP BY k", Order.OPEN);
            case 3 ->
                input.then(
                        "SELECT max(id) id, k, int(100 div (max(k) - 70)) j, min(v) v, max(s) s FROM $ GROUP BY k",
                        Order.OPEN);
            case 4 ->
                input.then(
                        "SELECT id, k, int(100 div (" + oneOf("k - 70", "1")
                                + ") + rank() OVER (PARTITION BY k ORDER BY id)) j, v, s FROM $",
                        Order.OPEN);
            case 5 ->
                input.then(
                        "SELECT /*+ " + oneOf("REPARTITION(3)", "REPARTITION(3, k)", "REBALANCE(j)", "REPARTITION(1)")
                                + " */ * FROM $",
                        Order.OPEN);
            case 6 -> input.then("SELECT * FROM $ SORT BY s DESC, id, j, k, v", input.order());
            case 7 -> input.then("SELECT min(id) id, k, 1 j, 0L v, 's' s FROM $ GROUP BY k ORDER BY id, k", Order.OPEN);
            default -> input.then("SELECT * FROM $ UNION ALL SELECT id, k, j, v, s FROM small WHERE j = 2", Order.OPEN);
        };
    }

    /** Puts an operator on top that turns as much of the rows' order into values as Spark repeats. */
    private Plan observed(Plan input) {
        if (input.order() == Order.OPEN) {
            return input.hasRanges() || random.nextBoolean()
                    ? input.then("SELECT * FROM $ ORDER BY id, k, j, v, s LIMIT 40", Order.KEYS)
                    : input.then("SELECT * FROM $ TABLESAMPLE (30 PERCENT) REPEATABLE (5)", Order.OPEN);
        }
        return input.then(
                oneOf(
                        "SELECT * FROM $ LIMIT 25",
                        "SELECT first(id) id, coalesce(j, 0) k, last(k) j, 0L v, last(s) s FROM $ GROUP BY 2",
                        "SELECT first(id) id, k, 0 j, 0L v, 's' s FROM $ GROUP BY k",
                        "SELECT count(*) id, 1 k, 1 j, " + oneOf("sum", "try_sum") + "(v) v, 's' s FROM $"),
                Order.OPEN);
    }
}
