// Fills all of local memory, and sums it from the other end, so that work-items read each other's words.
kernel void local_memory_full(global uint *sums, local uint *memory, uint words) {
    uint item = get_local_id(0), items = get_local_size(0);
    for (uint word = item; word < words; word += items) memory[word] = word + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint word = item; word < words; word += items) sum += memory[words - 1 - word];
    sums[item] = sum;
}
