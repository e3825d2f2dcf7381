package dev.sparkwebgpu.benchmark;

import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A SQL query over TPC-H's tables. */
record TpchQuery(String name, Sink sink, String sql) implements Workload {
    static final TpchQuery SELECT_WHERE = new TpchQuery("select_where", Sink.NOOP, """
            select l_orderkey, l_extendedprice * (1 - l_discount) * (1 + l_tax) charge,
                   case when l_receiptdate > l_commitdate then 1 else 0 end late
            from lineitem where l_shipdate < date'1993-01-01' and l_quantity < 24""");

    static final TpchQuery UNPIVOT = new TpchQuery("unpivot", Sink.COLLECT, """
            select k, sum(v), max(v)
            from lineitem unpivot (v for k in (l_quantity, l_extendedprice, l_discount, l_tax)) group by k""");

    static final TpchQuery PIVOT = new TpchQuery("pivot", Sink.COLLECT, """
            select * from (select l_suppkey % 1000 s, l_shipmode, l_quantity from lineitem)
            pivot (sum(l_quantity) for l_shipmode in ('AIR', 'FOB', 'MAIL', 'RAIL', 'REG AIR', 'SHIP', 'TRUCK'))""");

    static List<TpchQuery> standardQueries() {
        return IntStream.rangeClosed(1, 22)
                .mapToObj(number -> "q" + number)
                .map(name -> new TpchQuery(
                        name, Sink.COLLECT, toSparkSql(Workload.text(TpchTable.class, "queries/" + name + ".sql"))))
                .toList();
    }

    /** Spark has no typed decimal literal (q6), and takes one statement at a time (q15). */
    private static String toSparkSql(String trinoSql) {
        return trinoSql.replaceAll("(?m)^--.*", "")
                .replaceAll("decimal '([\\d.]+)'", "$1")
                .replaceAll("CREATE OR REPLACE VIEW (\\w+) AS([^;]*);", "WITH $1 AS ($2)");
    }

    List<String> tables() {
        return TpchTable.getTables().stream()
                .map(TpchTable::getTableName)
                .filter(table ->
                        Pattern.compile("\\b" + table + "\\b").matcher(sql).find())
                .toList();
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        for (String table : tables()) {
            TpchData.table(data, table, scale).createOrReplaceTempView(table);
        }
        return Variant.onEach(engines, () -> data.spark().sql(sql));
    }
}
