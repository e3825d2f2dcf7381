package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.cost.Estimates;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.planner.translate.RangeCondition;
import dev.sparkwebgpu.runtime.node.ScanFormats;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds where the rows of one part of a plan should cross to the device and back, for the least cost. */
final class TransitionOptimizer {
    private final Estimates sizes;
    private final int idleCores;
    private final double saved;

    /** One placement of a subtree: its cost compared with Spark alone, and the candidates that run on the device. */
    private record Way(double cost, List<Candidate> onDevice) {
        static final Way SPARKS = new Way(0, List.of());
        static final Way NONE = new Way(Double.POSITIVE_INFINITY, List.of());

        Way plus(double more) {
            return new Way(cost + more, onDevice);
        }

        Way plus(Way other) {
            return new Way(
                    cost + other.cost,
                    Stream.concat(onDevice.stream(), other.onDevice.stream()).toList());
        }

        Way unlessDearerThan(Way other) {
            return other.cost < cost ? other : this;
        }
    }

    /** The best way with the top of a subtree on each side, and the rows that it then gives. */
    private record Ways(Candidate top, Way onSpark, Way onDevice, double rows) {}

    /**
     * @param idleCores how many wait while a stage starts or a broadcast's table is made, or 0 to leave that out
     * @param saved the share of an operator's price that the device saves
     */
    TransitionOptimizer(Estimates sizes, int idleCores, double saved) {
        this.saved = saved;
        this.sizes = sizes;
        this.idleCores = idleCores;
    }

    /** The plan's operators that are on the device, in whole or in part. */
    Set<SparkPlan> cheapest(Candidate tree) {
        Set<SparkPlan> operators = Collections.newSetFromMap(new IdentityHashMap<>());
        asRows(ways(tree, 1)).onDevice().forEach(candidate -> operators.addAll(candidate.origins()));
        return operators;
    }

    /** {@code wanted} is the share of the output that a limit above will read. */
    private Ways ways(Candidate top, double wanted) {
        double rows = sizes.rows(top.operator()) * wanted;
        if (top.isOurInput()) {
            return new Ways(top, Way.NONE, Way.SPARKS, rows);
        }
        if (!top.inputs().isEmpty() && PackedBroadcasts.isCandidate(top.operator())) {
            Ways input = ways(top.inputs().get(0), 1);
            Way packed = input.onDevice().plus(price(input, Prices.VECTORS) - priceOfRelation(input));
            return new Ways(top, input.onSpark().unlessDearerThan(packed), Way.NONE, rows);
        }
        double read = !top.streams()
                ? 1
                : top.operator() instanceof LimitExec
                        ? rows / Math.max(sizes.rows(Chains.below(top.operator())), 1)
                        : wanted;
        Way onSpark = Way.SPARKS;
        Way onDevice = top.canRunOnDevice() ? new Way(-saving(top) * read, List.of(top)) : Way.NONE;
        for (int index = 0; index < top.inputs().size(); index++) {
            boolean isStreamed = index == 0 || top.passesBatchesOn();
            Ways input = ways(top.inputs().get(index), isStreamed ? read : 1);
            double newStage = isStreamed && !top.passesBatchesOn() ? Prices.STAGE * idleCores : 0;
            boolean isBroadcast = !isStreamed && TableJoin.readsBroadcast(top.operator());
            boolean isPacked =
                    isBroadcast && PackedBroadcasts.isPacked(input.top().operator());
            double entry =
                    price(input, isPacked ? Prices.VECTORS : wayIn(input.top())) * (isBroadcast ? waitingCores() : 1);
            boolean fuses = index == 0 && top.fusesWith(input.top());
            onSpark = onSpark.plus(asRows(input)).plus(isPacked ? priceOfRelation(input) : 0);
            onDevice = onDevice.plus(input.onSpark()
                    .plus(entry + (top.passesBatchesOn() ? Way.NONE.cost() : newStage))
                    .unlessDearerThan(input.onDevice().plus(fuses ? 0 : price(input, Prices.VECTORS) + newStage)));
        }
        return new Ways(top, onSpark, onDevice, rows);
    }

    /** A packed broadcast spares building Spark's relation, unless a join on the CPU reads it. */
    private double priceOfRelation(Ways table) {
        return table.rows() * Prices.ofBuildingRelation(sizes.width(table.top().operator())) * waitingCores();
    }

    private int waitingCores() {
        return Math.max(idleCores, 1);
    }

    private Way asRows(Ways ways) {
        return ways.onSpark().unlessDearerThan(ways.onDevice().plus(price(ways, Prices.VECTORS)));
    }

    private double saving(Candidate candidate) {
        double sparks = Stream.concat(
                        Stream.of(candidate.operator()),
                        candidate.origins().stream().skip(1))
                .mapToDouble(operator -> OperatorRules.sparksPrice(operator, sizes::rows, sizes))
                .sum();

        double rows = Prices.rowsRead(candidate.operator(), sizes::rows);
        double unchanged = Prices.keptByCpu(candidate.operator(), sizes);
        double moving = HostEvaluation.neededBy(candidate.operator()).stream()
                .mapToDouble(expression -> Prices.ofMovingToHost(expression, sizes))
                .sum();
        double pairs = TableJoin.of(candidate.operator())
                .filter(join -> !join.hasKeys() && RangeCondition.of(join).isEmpty())
                .map(join -> rows * sizes.rows(join.table()))
                .orElse(0.0);
        return saved * (sparks - rows * unchanged)
                + Prices.ofStarting(candidate.operator(), rows, idleCores)
                - Math.max(rows, pairs) * moving
                - pairs * Prices.PAIRING;
    }

    private static Prices.Rate wayIn(Candidate source) {
        SparkPlan operator = source.operator();
        // Cached batches stay on the device.
        if (ScanFormats.decodeOnDevice(operator)) {
            return Prices.FROM_PAGES;
        }
        return source.inputs().isEmpty() && operator.supportsColumnar() ? Prices.VECTORS : Prices.FROM_ROWS;
    }

    private double price(Ways output, Prices.Rate rate) {
        return output.rows() * rate.of(sizes.width(output.top().operator()));
    }
}
