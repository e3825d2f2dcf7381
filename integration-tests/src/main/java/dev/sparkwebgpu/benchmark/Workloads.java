package dev.sparkwebgpu.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every workload, by name. */
final class Workloads {

    private static final List<TpchQuery> TPCH = TpchQuery.standardQueries();
    private static final List<TpcdsQuery> TPCDS = TpcdsQuery.all();
    private static final List<CachedQuery> CACHED =
            TPCH.stream().map(CachedQuery::new).toList();
    private static final Map<String, List<? extends Workload>> GROUPS = Map.of(
            "tpch",
            TPCH,
            "tpch_cached",
            CACHED,
            "tpcds",
            TPCDS,
            "awkward",
            AwkwardQuery.ALL,
            "groups",
            GroupingQuery.ALL);
    private static final List<Workload> OTHERS = List.of(
            TpchQuery.SELECT_WHERE,
            TpchQuery.UNPIVOT,
            TpchQuery.PIVOT,
            new RemoteQuery(TPCH.get(5)),
            new RemoteQuery(TPCH.get(11)),
            NightlyJob.WRITTEN,
            NightlyJob.UNWRITTEN,
            TensorQuery.TRANSPOSE,
            TensorQuery.TRANSPOSE.alone(),
            TensorQuery.WHERE,
            TensorQuery.WHERE.alone(),
            TallMatrix.ALONE,
            TallMatrix.POSEXPLODE,
            TallMatrix.MLLIB);

    private Workloads() {}

    static List<Workload> named(List<String> names) {
        return named(names, List.of());
    }

    /** {@code usersSteps} hide the workloads of the same names. */
    static List<Workload> named(List<String> names, List<SqlStep> usersSteps) {
        // Made anew, since these steps remember their set-up.
        List<SqlStep> pipelines = Pipelines.steps();
        Map<String, List<? extends Workload>> byName = new HashMap<>(GROUPS);
        byName.put("pipelines", pipelines);
        Stream.concat(GROUPS.values().stream(), Stream.of(OTHERS, pipelines, usersSteps))
                .<Workload>flatMap(List::stream)
                .forEach(workload -> byName.put(workload.name(), List.of(workload)));
        List<Workload> chosen = new ArrayList<>();
        for (String name : names) {
            List<? extends Workload> found = byName.get(name);
            if (found == null) {
                throw new UsageException("There is no query '%s'. %s"
                        .formatted(
                                name,
                                usersSteps.isEmpty() ? choices(pipelines) : "The file has " + names(usersSteps) + "."));
            }
            chosen.addAll(found);
        }
        return chosen.stream().distinct().toList();
    }

    private static String choices(List<SqlStep> pipelines) {
        return "Choose from q1 to q22 or tpch for all, q1_cached to q22_cached or tpch_cached for all, ds1 to ds99 or tpcds for all, %s or pipelines for all, %s or awkward for all, %s or groups for all, and %s."
                .formatted(names(pipelines), names(AwkwardQuery.ALL), names(GroupingQuery.ALL), names(OTHERS));
    }

    private static List<String> names(List<? extends Workload> workloads) {
        return workloads.stream().map(Workload::name).toList();
    }
}
