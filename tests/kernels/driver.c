/* Runs the fastest kernels of a CPU that has no Python. The inputs are arrays on standard input,
 * sized by the arguments; the outputs go to standard output, the path's name to standard error.
 *
 *   driver likelihood QUERY_REGIONS EXEMPLARS REGIONS DIMS BETAS P
 *   driver nearest QUERIES ROWS DIMS K
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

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

int main(int argc, char **argv) {
    const Kernels *usable[MAX_INSTRUCTION_SETS];
    usable_kernels(usable);
    fputs(usable[0]->name, stderr);
    if (argc == 8 && strcmp(argv[1], "likelihood") == 0) likelihood(usable[0], argv + 2);
    else if (argc == 6 && strcmp(argv[1], "nearest") == 0) nearest(usable[0], argv + 2);
    else return 1;
    return 0;
}
