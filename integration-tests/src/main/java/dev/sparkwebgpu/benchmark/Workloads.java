package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.stream.Stream;

/** Every workload, by name. */
final class Workloads {
    private static final String TPCH_GROUP = "tpch";
    private static final List<TpchQuery> TPCH = TpchQuery.standardQueries();
    private static final List<Workload> OTHERS = List.of(
            TpchQuery.SELECT_WHERE,
            TpchQuery.UNPIVOT,
            TpchQuery.PIVOT,
            new CachedQuery(TPCH.get(0)),
            new CachedQuery(TPCH.get(5)),
            TensorQuery.TRANSPOSE,
            TensorQuery.TRANSPOSE.alone(),
            TensorQuery.WHERE,
            TensorQuery.WHERE.alone(),
            TallMatrix.ALONE,
            TallMatrix.POSEXPLODE,
            TallMatrix.MLLIB);

    private Workloads() {}

    static List<Workload> named(List<String> names) {
        return names.stream()
                .flatMap(name ->
                        name.equals(TPCH_GROUP) ? TPCH.stream().map(Workload.class::cast) : Stream.of(named(name)))
                .distinct()
                .toList();
    }

    private static Workload named(String name) {
        return Stream.<Workload>concat(TPCH.stream(), OTHERS.stream())
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException("There is no query '%s'. Choose from q1 to q%d, %s for all of those, and %s."
                                .formatted(
                                        name,
                                        TPCH.size(),
                                        TPCH_GROUP,
                                        OTHERS.stream().map(Workload::name).toList())));
    }
}
