// Numbering of invocations in a grid that may be folded over three dimensions.

struct Invocation {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) local: u32,
}

fn workgroup_index(invocation: Invocation) -> u32 {
    return (invocation.group.z * invocation.groups.y + invocation.group.y) * invocation.groups.x + invocation.group.x;
}

fn invocation_index(invocation: Invocation) -> u32 {
    return workgroup_index(invocation) * WORKGROUP_SIZE + invocation.local;
}

// Finds the segment that holds `item`, given the start of each of `count` segments at scratch[offsets...].
fn segment_of(offsets: u32, count: u32, item: u32) -> u32 {
    var low = 0u;
    var high = count;
    while (high - low > 1u) {
        let middle = low + ((high - low) >> 1u);
        if (scratch[offsets + middle] <= item) { low = middle; } else { high = middle; }
    }
    return low;
}

// Some software drivers silently leave every loop once an invocation has made 65,535 iterations in all.
// A last loop, which the compiler cannot unroll, shows whether that has happened.
fn loops_were_cut_short() -> bool {
    var seen = 1u;
    for (var turn = 0u; turn < parameters.zeros.x + 3u; turn++) {
        seen = seen * seen + 1u;
    }
    return seen != 26u;
}
