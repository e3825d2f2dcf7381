// One workgroup for each page finds where the page ends, and its least and greatest value in Parquet's order.
struct Parameters {
  zeros: vec4<u32>,
  values: Plain,
  form: u32, rows: u32, page_rows: u32, pages: u32,
  row_slots: u32, ranks: u32, numbers: u32, offsets: u32,
  measures: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<atomic<u32>>;

var<workgroup> bounds: array<vec2<u32>, WORKGROUP_SIZE>;

// Two words that sort as a number does, unsigned and from the last. NaN is the greatest, and -0 is below 0.
fn number_key(bytes: Bytes) -> vec2<u32> {
  let high = loaded(((bytes.x + bytes.y) >> 2u) - 1u);
  let words = vec2(select(0u, loaded(bytes.x >> 2u), bytes.y == 8u), high);
  return select(words ^ vec2(0u, 0x80000000u), ~words, parameters.form == FLOATING && high >= 0x80000000u);
}

fn sorts_before(one: u32, other: u32) -> bool {
  var a = plain_value(parameters.values, one);
  var b = plain_value(parameters.values, other);
  if (parameters.form != SIZED && parameters.form != BIG_ENDIAN) {
    let first = number_key(a);
    let second = number_key(b);
    return select(first.y < second.y, first.x < second.x, first.y == second.y);
  }
  if (parameters.form == SIZED) {
    a = vec2(a.x + 4u, a.y - 4u);
    b = vec2(b.x + 4u, b.y - 4u);
  }
  let at = plain_agree_until(a, b);
  if (at >= min(a.y, b.y)) {
    return a.y < b.y;
  }
  let sign = select(0u, 0x80u, parameters.form == BIG_ENDIAN && at == 0u);
  return reversed_bytes(plain_word(a, at) ^ sign) < reversed_bytes(plain_word(b, at) ^ sign);
}

fn widened(own: vec2<u32>, other: vec2<u32>) -> vec2<u32> {
  return select(own, other, vec2(sorts_before(other.x, own.x), sorts_before(own.y, other.y)));
}

fn slots_before_page(page: u32) -> u32 {
  return sum_before(parameters.row_slots, min(page * parameters.page_rows, parameters.rows));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let page = min(workgroup_index(invocation), parameters.pages);
  let first = loaded(parameters.ranks + slots_before_page(page));
  let end = loaded(parameters.ranks + slots_before_page(page + 1u));
  // Parquet gives INT96 no order.
  let compared = select(end - first, 0u, parameters.form == INT96);
  var own = vec2(first);
  for (var place = invocation.local; place < compared; place += WORKGROUP_SIZE) {
    own = widened(own, vec2(first + place));
  }
  bounds[invocation.local] = own;
  for (var distance = 1u; distance < WORKGROUP_SIZE; distance *= 2u) {
    workgroupBarrier();
    let other = invocation.local + distance;
    if ((invocation.local & (2u * distance - 1u)) == 0u && other < min(compared, WORKGROUP_SIZE)) {
      own = widened(own, bounds[other]);
      bounds[invocation.local] = own;
    }
  }
  if (invocation.local == 0u && page < parameters.pages) {
    var least = vec2(0u);
    var greatest = vec2(0u);
    if (compared > 0u) {
      least = plain_value(parameters.values, own.x);
      greatest = plain_value(parameters.values, select(own.x, own.y, sorts_before(own.x, own.y)));
    }
    var words = array(
        slots_before_page(page + 1u), end, plain_offset(parameters.values, end),
        sum_before(parameters.numbers, end), sum_before(parameters.offsets, end),
        least.x, least.y, greatest.x, greatest.y);
    for (var word = 0u; word < 9u; word++) {
      atomicStore(&scratch[parameters.measures + page * 9u + word], words[word]);
    }
  }
  flag_short_loops();
}
