package dev.sparkwebgpu.planner.place;

/**
 * What the operators above some place in a plan can tell of the rows there, beyond which rows they are.
 *
 * @param partitions whether they can tell which partition each row is in
 * @param stopsEarly whether Spark may leave some rows unread, and so never meet their errors
 * @param feedsJoin whether adaptive execution may choose a join above by the size of a shuffle here
 */
record Reliance(Order order, boolean partitions, boolean stopsEarly, boolean feedsJoin) {
    /** How much the order of rows matters. Each level includes those before it. */
    enum Order {
        NONE,
        /** The rows reach the user, or a file, in this order. */
        SHOWN,
        /** A value depends on it, as under a limit or {@code first}. */
        DECIDES,
        /**
         * Each row's position is used, as by a seeded sample. That includes orders which Spark repeats only on one
         * machine: those of a shuffle's blocks, of a hash aggregate's groups, and of ties.
         */
        EXACT
    }

    static final Reliance RESULT = new Reliance(Order.SHOWN, false, false, false);

    /** For rows that are all read, and whose order and partitions nothing can tell. */
    Reliance hidden() {
        return new Reliance(Order.NONE, false, false, feedsJoin);
    }

    /** For rows that are all read, and that must be just where Spark has them. */
    Reliance exact() {
        return new Reliance(Order.EXACT, true, false, feedsJoin);
    }

    boolean has(Order least) {
        return order.compareTo(least) >= 0;
    }

    Reliance withOrder(Order other) {
        return new Reliance(other, partitions, stopsEarly, feedsJoin);
    }

    Reliance atLeast(Order least) {
        return has(least) ? this : withOrder(least);
    }

    /** For the input of an operator that replaces the order, so that only a high level still sees the old one. */
    Reliance onlyFrom(Order least) {
        return has(least) ? this : withOrder(Order.NONE);
    }

    Reliance stoppingEarly(boolean stops) {
        return new Reliance(order, partitions, stops, feedsJoin);
    }

    Reliance underJoin() {
        return new Reliance(order, partitions, stopsEarly, true);
    }
}
