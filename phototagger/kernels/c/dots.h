/* Dot products of int16 queries and int8 rows, written once over a vector type. The including
 * file defines `codes`, which holds CODES int16 values or half as many int32 sums; DOT_ROWS (rows
 * whose sums fit in registers); and the c_ operations. */

INLINE void dot_tile(const int16_t *queries, int query_count, const int8_t *rows, int row_count,
                     size_t dims, int32_t *out, size_t out_stride) {
    codes sums[DOT_QUERIES][DOT_ROWS];
    for (int q = 0; q < query_count; q++)
        for (int r = 0; r < row_count; r++) sums[q][r] = c_zero();
    for (size_t d = 0; d < dims; d += CODES) {
        codes widened[DOT_ROWS];
        /* The next tile, in order: the hardware does not follow several short rows at once. */
        for (int offset = 0; offset < row_count * CODES; offset += 64)
            PREFETCH((uintptr_t)rows + (2 * dims + d) * row_count + offset);
        for (int r = 0; r < row_count; r++) widened[r] = c_row(rows + r * dims + d);
        for (int q = 0; q < query_count; q++) {
            codes query = c_query(queries + q * dims + d);
            for (int r = 0; r < row_count; r++) sums[q][r] = c_dot(sums[q][r], query, widened[r]);
        }
    }
    for (int q = 0; q < query_count; q++)
        for (int r = 0; r < row_count; r++) out[q * out_stride + r] = c_total(sums[q][r]);
}

INLINE void dot_tiles(const int16_t *queries, int query_count, const int8_t *rows,
                      size_t row_count, size_t dims, int32_t *out) {
    size_t r = 0;
    for (; r + DOT_ROWS <= row_count; r += DOT_ROWS)
        dot_tile(queries, query_count, rows + r * dims, DOT_ROWS, dims, out + r, row_count);
    for (; r < row_count; r++)
        dot_tile(queries, query_count, rows + r * dims, 1, dims, out + r, row_count);
}

TARGET static void dots(const int16_t *queries, size_t query_count, const int8_t *rows,
                        size_t row_count, size_t dims, int32_t *out) {
    if (query_count == DOT_QUERIES)
        dot_tiles(queries, DOT_QUERIES, rows, row_count, dims, out);
    else
        for (size_t q = 0; q < query_count; q++)
            dot_tiles(queries + q * dims, 1, rows, row_count, dims, out + q * row_count);
}
