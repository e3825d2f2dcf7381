// Which of two picks is better. A pick is a row plus one, and `other` may be 0 for none. 

const FIRST = 0u;
const LAST = 1u;
const GREATEST = 3u;
const LAST_OF_LEAST = 4u;
const LAST_OF_GREATEST = 5u;

fn is_better_pick(order: u32, column: Column, is_float: bool, pick: u32, other: u32) -> bool {
    if (other == 0u || order == LAST) {
        return pick > other;
    }
    if (order != FIRST) {
        let pair = cell_difference(column, is_float, pick - 1u, other - 1u);
        if (pair.x != pair.y) {
            return (pair.x > pair.y) == (order == GREATEST || order == LAST_OF_GREATEST);
        }
    }
    return select((pick < other), (pick > other), order >= LAST_OF_LEAST);
}
