package dev.sparkwebgpu.planner.qualify;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An amount of work, divided into what would move to the GPU and what each blocker keeps on the CPU. */
public final class Shares {
    private final Map<Work, Double> moving = new EnumMap<>(Work.class);
    private final Map<String, Double> blocked = new HashMap<>();

    /** Several blockers take equal parts. */
    void add(double amount, Work work, List<String> blockers) {
        if (amount <= 0) {
            return;
        }
        if (blockers.isEmpty()) {
            moving.merge(work, amount, Double::sum);
        }
        blockers.forEach(blocker -> blocked.merge(blocker, amount / blockers.size(), Double::sum));
    }

    void add(Shares other, double factor) {
        other.moving.forEach((work, amount) -> add(amount * factor, work, List.of()));
        other.blocked.forEach((blocker, amount) -> add(amount * factor, Work.PLAIN, List.of(blocker)));
    }

    /** Gives all that would move to a blocker. */
    void block(String reason) {
        double amount = moving();
        moving.clear();
        add(amount, Work.PLAIN, List.of(reason));
    }

    double moving(Work work) {
        return moving.getOrDefault(work, 0.0);
    }

    double moving() {
        return sum(moving.values());
    }

    double total() {
        return moving() + sum(blocked.values());
    }

    /** The most costly comes first. */
    List<Qualification.Blocker> blockers() {
        return blocked.entrySet().stream()
                .map(blocker -> new Qualification.Blocker(blocker.getKey(), blocker.getValue()))
                .sorted(Comparator.comparingDouble(Qualification.Blocker::taskSeconds)
                        .reversed()
                        .thenComparing(Qualification.Blocker::reason))
                .toList();
    }

    private static double sum(Collection<Double> amounts) {
        return amounts.stream().mapToDouble(Double::doubleValue).sum();
    }
}
