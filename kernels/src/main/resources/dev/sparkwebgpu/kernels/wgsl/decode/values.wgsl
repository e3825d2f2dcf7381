// Decodes a column's values. Each is an index into a table, which is a dictionary or a part of a plain page. An
// invocation writes one value, or one word of narrower ones. A null is written as zero.

struct Parameters {
  bound: vec4<u32>,
  starts: u32, details: u32, runs: u32, tables: u32,
  items: u32, validity: u32, ranks: u32, bits: u32,
  output: u32, digits: u32, flag: u32,
}

const INDEX = 0u;
const SIGNED = 1u;
const BIG_ENDIAN = 3u;
const MILLISECONDS = 4u;
const INT96 = 5u;
const TEXT = 6u;
const INTEGER_AS_DOUBLE = 7u;
const FLOAT_AS_DOUBLE = 8u;
const DAYS_AS_MICROSECONDS = 9u;

// Bits of a format's word. Before 1582-10-15, or 1900 for a timestamp, the calendars of Spark 2 and Spark 3 differ.
const REFUSES_OLD_DAYS = 0x10000u;
const REFUSES_OLD_MICROSECONDS = 0x20000u;
const FIRST_COMMON_DAY = -141427;
const FIRST_COMMON_MICROSECOND = -2208988800000000li;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

// All that raise it write the same word, so this needs no atomics.
fn raise_if(condition: bool) {
  if (condition) {
    scratch[0] = parameters.flag;
  }
}

// The addresses of the start and the end of a value's bytes.
fn extent_in(table: u32, index: u32) -> vec2<u32> {
  let address = scratch[table + 1u];
  let starts = scratch[table + 4u];
  if (starts != 0u) {
    return vec2(address + scratch[starts + index] + 4u, address + scratch[starts + index + 1u]);
  }
  let width = scratch[table + 3u];
  return vec2(address + index * width, address + (index + 1u) * width);
}

fn little_endian(extent: vec2<u32>, has_sign: bool) -> vec4<u32> {
  let size = extent.y - extent.x;
  let fill = select(0u, 0xFFFFFFFFu, has_sign && scratch_bits(extent.y * 8u - 1u, 1u) != 0u);
  var value = vec4(scratch_bits(extent.x * 8u, 32u), fill, fill, fill);
  if (size > 4u) {
    value.y = scratch_bits(extent.x * 8u + 32u, 32u);
  }
  if (size > 8u) {
    value.z = scratch_bits(extent.x * 8u + 64u, 32u);
  }
  if (size > 12u) {
    value.w = scratch_bits(extent.x * 8u + 96u, 32u);
  }
  return value;
}

fn big_endian(extent: vec2<u32>) -> vec4<u32> {
  raise_if(extent.y == extent.x || extent.y - extent.x > 16u);
  var value = vec4(select(0u, 0xFFFFFFFFu, scratch_bits(extent.x * 8u + 7u, 1u) != 0u));
  for (var at = extent.x; at < min(extent.y, extent.x + 16u); at++) {
    value = (value << vec4(8u)) | vec4(scratch_bits(at * 8u, 8u), value.xyz >> vec3(24u));
  }
  return value;
}

fn microseconds(stored: vec4<u32>, format: u32) -> vec4<u32> {
  let low = i64_of(stored.x, stored.y);
  if (format == MILLISECONDS) {
    raise_if(i64_product_overflows(low, 1000li));
    return vec4(i64_words(low * 1000li), 0u, 0u);
  }
  let days = i64_of_i32(bitcast<i32>(stored.z - 2440588u));
  return vec4(i64_words(days * 86400000000li + i64_divide(low, 1000li)), 0u, 0u);
}

fn widened(stored: u32, format: u32) -> vec2<u32> {
  let number = i64_of_i32(bitcast<i32>(stored));
  if (format == DAYS_AS_MICROSECONDS) {
    raise_if(i64_product_overflows(number, MICROS_PER_DAY));
    return i64_words(number * MICROS_PER_DAY);
  }
  return u64_words(select(i64_to_double(number), float_to_double(stored), format == FLOAT_AS_DOUBLE));
}

// A decimal that is read with more digits after its point.
fn rescaled(stored: vec4<u32>, digits: u32) -> vec4<u32> {
  if (digits == 0u) {
    return stored;
  }
  var value = big_of_words(stored.x, stored.y, stored.z, stored.w);
  for (var digit = 0u; digit < digits; digit++) {
    value = big_multiply_limb(value, 10lu);
  }
  raise_if(!big_less(big_abs(value), decimal_bound()));
  return vec4(u64_words(value.x), u64_words(value.y));
}

fn value_of(item: u32) -> vec4<u32> {
  var place = item;
  if (parameters.validity != 0u) {
    if (!bitmap_has(parameters.validity, item)) {
      return vec4(0u);
    }
    place = bitmap_rank(parameters.validity, parameters.ranks, item);
  }
  let index = run_number(Runs(parameters.starts, parameters.details, parameters.runs), place);
  let table = parameters.tables + index.tag;
  if (index.number >= scratch[table + 2u]) {
    raise_if(true);
    return vec4(0u);
  }
  let format = scratch[table] & 0xFFu;
  if (format == INDEX) {
    return vec4(index.number, 0u, 0u, 0u);
  }
  let extent = extent_in(table, index.number);
  if (format == TEXT) {
    return vec4(extent, 0u, 0u);
  }
  var stored = vec4(0u);
  if (format == BIG_ENDIAN) {
    stored = big_endian(extent);
  } else {
    stored = little_endian(extent, format == SIGNED);
  }
  if (format == MILLISECONDS || format == INT96) {
    stored = microseconds(stored, format);
  }
  let word = scratch[table];
  raise_if((word & REFUSES_OLD_DAYS) != 0u && bitcast<i32>(stored.x) < FIRST_COMMON_DAY);
  raise_if((word & REFUSES_OLD_MICROSECONDS) != 0u && i64_of(stored.x, stored.y) < FIRST_COMMON_MICROSECOND);
  if (format >= INTEGER_AS_DOUBLE) {
    return vec4(widened(stored.x, format), 0u, 0u);
  }
  return rescaled(stored, (word >> 8u) & 0xFFu);
}

fn decimal_bound() -> Big {
  return big_of_words(parameters.bound.x, parameters.bound.y, parameters.bound.z, parameters.bound.w);
}

// Decimal arithmetic counts on a value having no more digits than its type.
fn check_digits(value: vec4<u32>) {
  raise_if(!big_less(big_abs(big_of_words(value.x, value.y, value.z, value.w)), decimal_bound()));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  let bits = parameters.bits;
  let per_word = max(32u / bits, 1u);
  if (index >= (parameters.items + per_word - 1u) / per_word) {
    return;
  }
  var words = vec4(0u);
  for (var part = 0u; part < min(per_word, parameters.items - index * per_word); part++) {
    let value = value_of(index * per_word + part);
    words = vec4(words.x | ((value.x & (0xFFFFFFFFu >> (32u - min(bits, 32u)))) << (part * bits)), value.yzw);
  }
  if (parameters.digits != 0u) {
    check_digits(words);
  }
  let at = parameters.output + index * max(bits / 32u, 1u);
  scratch[at] = words.x;
  if (bits > 32u) {
    scratch[at + 1u] = words.y;
  }
  if (bits > 64u) {
    scratch[at + 2u] = words.z;
    scratch[at + 3u] = words.w;
  }
}
