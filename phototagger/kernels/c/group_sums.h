/* GroupSums, written once. The including file defines add_scaled(to, from, factor), which does
 * to[i] += from[i] * factor for GROUP doubles. */

TARGET static void group_sums(GroupSums job) {
    double shared[GROUP] = {0};
    for (size_t k = 0; k < job.exemplars; k++)
        add_scaled(shared, job.rows + k * GROUP, job.shared[k]);
    for (int i = 0; i < GROUP; i++) job.shared_sums[i] = shared[i];
    for (size_t e = 0; e < job.entries; e++) {
        const size_t word = (size_t)job.entry_word[e], k = (size_t)job.entry_exemplar[e];
        add_scaled(job.own_sums + word * GROUP, job.rows + k * GROUP, job.own[k]);
    }
}
