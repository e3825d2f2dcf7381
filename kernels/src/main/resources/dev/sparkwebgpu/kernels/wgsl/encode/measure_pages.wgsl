// One workgroup for each page finds where the page ends, and its least and greatest value in Parquet's order.
struct Parameters {
  zeros: vec4<u32>,
  values: Plain,
  form: u32, rows: u32, page_rows: u32, pages: u32,
  row_slots: u32, ranks: u32, numbers: u32, offsets: u32,
  measures: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
// Not atomic, because atomic loads bypass the nearest cache, and each comparison waits for the one before it.
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

// The `Bytes` of a least value and of a greatest.
alias Bounds = vec4<u32>;

var<workgroup> bounds: array<Bounds, WORKGROUP_SIZE>;

fn loaded(address: u32) -> u32 {
  return scratch[address];
}

// Two words that sort as a number does, unsigned and from the last. NaN is the greatest, and -0 is below 0.
fn number_key(bytes: Bytes) -> vec2<u32> {
  let high = loaded(((bytes.x + bytes.y) >> 2u) - 1u);
  let words = vec2(select(0u, loaded(bytes.x >> 2u), bytes.y == 8u), high);
  return select(words ^ vec2(0u, 0x80000000u), ~words, parameters.form == FLOATING && high >= 0x80000000u);
}

fn sorts_before(one: Bytes, other: Bytes) -> bool {
  var a = one;
  var b = other;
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

fn widened(own: Bounds, other: Bounds) -> Bounds {
  return Bounds(select(own.xy, other.xy, sorts_before(other.xy, own.xy)), select(own.zw, other.zw, sorts_before(own.zw, other.zw)));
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
  var own = Bounds();
  if (compared > 0u) {
    own = plain_value(parameters.values, first).xyxy;
  }
  for (var place = invocation.local; place < compared; place += WORKGROUP_SIZE) {
    own = widened(own, plain_value(parameters.values, first + place).xyxy);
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
    if (compared > 0u) {
      own = select(own.xyxy, own, sorts_before(own.xy, own.zw));
    }
    var words = array(
        slots_before_page(page + 1u), end, plain_offset(parameters.values, end),
        sum_before(parameters.numbers, end), sum_before(parameters.offsets, end),
        own.x, own.y, own.z, own.w);
    for (var word = 0u; word < 9u; word++) {
      scratch[parameters.measures + page * 9u + word] = words[word];
    }
  }
  // Invocations that race here all write the same word.
  if (loops_were_cut_short()) {
    scratch[0] |= TOO_LONG;
  }
}
