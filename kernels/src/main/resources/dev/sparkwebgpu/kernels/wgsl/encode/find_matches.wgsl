// One workgroup for each fragment finds, for each place, how far back the same four bytes occur, or 0. It goes through
// the fragment in tiles. The hash table keeps the earliest place of the latest tile, so a look before a tile is entered finds
// a match in an earlier tile, and a look afterwards finds one within it. The table borrows the slots of the stretches.
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

const TILE_BYTES = 2u * WORKGROUP_SIZE;

fn distance_to(entry: u32, start: u32, place: u32, bytes: u32) -> u32 {
  let earlier = 0xFFFFu - (entry & 0xFFFFu);
  if (earlier < place) {
    if (four_bytes(start + earlier) == bytes) {
      return place - earlier;
    }
  }
  return 0u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  // The entry after the last has the size 0.
  let fragment = min(workgroup_index(invocation), parameters.count);
  let start = atomicLoad(&scratch[parameters.starts + fragment]);
  let size = atomicLoad(&scratch[parameters.sizes + fragment]);
  let stretch = atomicLoad(&scratch[parameters.first_stretches + fragment]);
  let table_words = (size + STRETCH_BYTES - 1u) / STRETCH_BYTES * SLOT_WORDS;
  for (var tile = 0u; tile < size; tile += TILE_BYTES) {
    let places = vec2(0u, 1u) + tile + 2u * invocation.local;
    let is_whole = places + 4u <= vec2(size);
    let bytes = select(vec2(0u), vec2(four_bytes(start + min(places.x, size)), four_bytes(start + min(places.y, size))), is_whole);
    let slots = parameters.slots + stretch * SLOT_WORDS + ((((bytes * 0x1E35A7BDu) >> vec2(16u)) * table_words) >> vec2(16u));
    let older = vec2(atomicLoad(&scratch[slots.x]), atomicLoad(&scratch[slots.y]));
    storageBarrier();
    for (var side = 0u; side < 2u; side++) {
      if (is_whole[side]) {
        atomicMax(&scratch[slots[side]], ((tile / TILE_BYTES) << 16u) | (0xFFFFu - places[side]));
      }
    }
    storageBarrier();
    var distances = 0u;
    for (var side = 0u; side < 2u; side++) {
      if (is_whole[side]) {
        var distance = distance_to(atomicLoad(&scratch[slots[side]]), start, places[side], bytes[side]);
        if (distance == 0u) {
          distance = distance_to(older[side], start, places[side], bytes[side]);
        }
        distances |= distance << (16u * side);
      }
    }
    if (places.x < size) {
      atomicStore(&scratch[parameters.distances + ((stretch * STRETCH_BYTES + places.x) >> 1u)], distances);
    }
  }
}
