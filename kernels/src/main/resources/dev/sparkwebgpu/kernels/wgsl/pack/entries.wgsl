// A column has an entry for each lane of each group, and a workgroup for each entry. Entries after the last group have
// no rows. A number is two words, the lower first.

// `values` is a word address in `input`, and those from `starts` on in `scratch`.
struct Parameters {
    values: u32, words_per_row: u32, are_offsets: u32, lanes: u32, entries: u32, parts: u32,
    starts: u32, first_groups: u32, places: u32, details: u32, packed: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;

struct Entry { values: u32, rows: u32 }

fn entry_of(index: u32) -> Entry {
    let group = index / parameters.lanes;
    let lane = index - group * parameters.lanes;
    let part = segment_of(parameters.first_groups, parameters.parts, group);
    let end = scratch[parameters.starts + part + 1u];
    let first = scratch[parameters.starts + part] + (group - scratch[parameters.first_groups + part]) * GROUP_ROWS;
    let rows = select(0u, min(end - first, GROUP_ROWS), first < end && index < parameters.entries);
    return Entry(parameters.values + first * parameters.words_per_row + 2u * lane, rows);
}

fn number_in(entry: Entry, row: u32) -> vec2<u32> {
    let at = entry.values + row * parameters.words_per_row;
    let low = input[at];
    if (parameters.words_per_row > 1u) {
        return vec2(low, input[at + 1u]);
    }
    if (parameters.are_offsets != 0u) {
        return vec2(input[at + 1u] - low, 0u);
    }
    return vec2(low, 0u - (low >> 31u));
}

fn distance_from(least: vec2<u32>, number: vec2<u32>) -> vec2<u32> {
    return number - least - vec2(0u, u32(number.x < least.x));
}

fn words_of(rows: u32, bits: u32) -> u32 {
    return (rows * bits + 31u) >> 5u;
}
