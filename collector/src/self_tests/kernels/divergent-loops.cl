// Follows each number's Collatz sequence, so that neighbours take different paths through a private array.
kernel void divergent_loops(global uint *out) {
    uint visits[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    uint number = get_global_id(0) + 1;
    for (uint step = 0; step < 200; step++) {
        if (number == 1) break;
        visits[number % 8]++;
        number = number % 2 == 0 ? number / 2 : 3 * number + 1;
    }
    uint mixed = 0;
    for (uint residue = 0; residue < 8; residue++) mixed = 31 * mixed + visits[residue];
    out[get_global_id(0)] = mixed;
}
