/* Runs the fastest kernels of a CPU that has no Python. The inputs are arrays on standard input,
 * sized by the arguments; the outputs go to standard output, the path's name to standard error.
 *
 *   driver likelihood QUERY_REGIONS EXEMPLARS REGIONS DIMS BETAS P
 *   driver nearest QUERIES ROWS DIMS K
 *   driver beam EXEMPLARS ENTRIES WORDS DEPTH WIDTH
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "beam.h"

static void *input(size_t count, size_t size) {
    void *data = calloc(count, size);
    if (!data || fread(data, size, count, stdin) != count) exit(2);
    return data;
}

static void likelihood(const Kernels *kernels, char **sizes) {
    Likelihood job = {
        .query_regions = atoi(sizes[0]), .exemplars = atoi(sizes[1]), .regions = atoi(sizes[2]),
        .dims = atoi(sizes[3]), .beta_count = atoi(sizes[4]), .p = atof(sizes[5]),
    };
    size_t padded = (job.exemplars + LANES - 1) / LANES * LANES;
    job.query = input(job.query_regions * job.dims, sizeof(float));
    job.bank = input(padded * job.regions * job.dims, sizeof(float));
    job.betas = input(job.beta_count, sizeof(double));
    job.out = calloc(job.beta_count * job.exemplars, sizeof(double));
    if (!kernels->log_likelihoods(&job)) exit(3);
    fwrite(job.out, sizeof(double), job.beta_count * job.exemplars, stdout);
}

static void nearest(const Kernels *kernels, char **sizes) {
    Nearest job = {
        .query_count = atoi(sizes[0]), .row_count = atoi(sizes[1]), .dims = atoi(sizes[2]),
        .k = atoi(sizes[3]),
    };
    job.queries = input(job.query_count * job.dims, sizeof(int16_t));
    job.rows = input(job.row_count * job.dims, sizeof(int8_t));
    job.scales = input(job.row_count, sizeof(float));
    job.indices = calloc(job.query_count * job.k, sizeof(int32_t));
    job.scores = calloc(job.query_count * job.k, sizeof(float));
    find_nearest(kernels, &job);
    fwrite(job.scores, sizeof(float), job.query_count * job.k, stdout);
}

static void beam(const Kernels *kernels, char **sizes) {
    Search search = {
        .kernels = kernels, .tags = {.rows = atoi(sizes[0]), .entries = atoi(sizes[1])},
        .exemplar_count = atoi(sizes[0]), .words = atoi(sizes[2]), .depth = atoi(sizes[3]),
        .set_length = atoi(sizes[3]), .width = atoi(sizes[4]),
    };
    search.tags.indptr = input(search.tags.rows + 1, sizeof(int32_t));
    search.tags.indices = input(search.tags.entries, sizeof(int32_t));
    search.exemplars = input(search.exemplar_count, sizeof(int32_t));
    search.weights = input(search.exemplar_count, sizeof(double));
    search.own = input(search.exemplar_count, sizeof(double));
    search.shared = input(search.exemplar_count, sizeof(double));
    search.base = search.background = input(search.words, sizeof(double));
    Tree tree = {0};
    if (beam_search(&search, &tree)) exit(3);
    for (size_t level = 0; level < tree.depth; level++)
        for (size_t i = 0; i < tree.levels[level].count; i++)
            fwrite(&tree.levels[level].nodes[i].log_p, sizeof(double), 1, stdout);
}

int main(int argc, char **argv) {
    const Kernels *usable[MAX_INSTRUCTION_SETS];
    usable_kernels(usable);
    fputs(usable[0]->name, stderr);
    if (argc == 8 && strcmp(argv[1], "likelihood") == 0) likelihood(usable[0], argv + 2);
    else if (argc == 6 && strcmp(argv[1], "nearest") == 0) nearest(usable[0], argv + 2);
    else if (argc == 7 && strcmp(argv[1], "beam") == 0) beam(usable[0], argv + 2);
    else return 1;
    return 0;
}
