#include "image/huffman.h"

#include <stdbool.h>

#include "core/memory.h"

typedef struct {
    uint32_t weight;
    int symbol, parent, depth;
} node;

static int lighter(const void *a, const void *b) {
    const node *p = a, *q = b;
    return p->weight != q->weight ? (p->weight < q->weight ? -1 : 1) : p->symbol - q->symbol;
}

/* The leaves are sorted and joined nodes come out sorted, so the lightest is at the head of one of
   two queues (van Leeuwen, 1976). Returns the greatest depth. */
static int grow_tree(node *nodes, int leaves) {
    int leaf = 0, joined = leaves, root = 2 * leaves - 2, deepest = 0;
    for (int next = leaves; next <= root; next++) {
        nodes[next] = (node){0};
        for (int side = 0; side < 2; side++) {
            bool take_leaf =
                leaf < leaves && (joined == next || nodes[leaf].weight <= nodes[joined].weight);
            node *child = &nodes[take_leaf ? leaf++ : joined++];
            child->parent = next;
            nodes[next].weight += child->weight;
        }
    }
    for (int i = root - 1; i >= 0; i--) {
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
        deepest = GMM_MAX(deepest, nodes[i].depth);
    }
    return deepest;
}

static void assign_bits(gmm_huffman *code, int symbols, int limit) {
    unsigned next[17] = {0};
    for (int i = 0; i < symbols; i++)
        next[code->lengths[i] + 1] += code->lengths[i] > 0;
    for (int length = 2; length <= limit; length++)
        next[length] = (next[length - 1] + next[length]) << 1;
    for (int i = 0; i < symbols; i++)
        for (unsigned bit = 0, value = next[code->lengths[i]]++; bit < code->lengths[i]; bit++)
            code->bits[i] = (uint16_t)(code->bits[i] << 1 | (value >> bit & 1));
}

void gmm_huffman_build(gmm_huffman *code, const uint32_t *counts, int symbols, int limit) {
    node nodes[2 * GMM_LITERAL_SYMBOLS] = {0};
    int leaves = 0;
    for (int i = 0; i < symbols; i++)
        if (counts[i])
            nodes[leaves++] = (node){.weight = counts[i], .symbol = i};
    for (int i = 0; leaves < 2; i++) /* one symbol alone would make an incomplete code */
        if (!counts[i])
            nodes[leaves++] = (node){.weight = 1, .symbol = i};
    qsort(nodes, leaves, sizeof *nodes, lighter);
    /* Raising the rarest symbols makes the tree shallower at very little cost. */
    for (uint32_t floor = 2; grow_tree(nodes, leaves) > limit; floor *= 2)
        for (int i = 0; i < leaves; i++)
            nodes[i].weight = GMM_MAX(nodes[i].weight, floor);
    *code = (gmm_huffman){0};
    for (int i = 0; i < leaves; i++)
        code->lengths[nodes[i].symbol] = (uint8_t)nodes[i].depth;
    assign_bits(code, symbols, limit);
}

static int used_symbols(const gmm_huffman *code, int most, int least) {
    while (most > least && !code->lengths[most - 1])
        most--;
    return most;
}

void gmm_huffman_put_header(gmm_bit_writer *writer, const gmm_huffman *literals,
                            const gmm_huffman *distances) {
    enum {
        AGAIN = 16,
        FEW_ZEROS,
        MANY_ZEROS,
        SYMBOLS,
        MOST = GMM_LITERAL_SYMBOLS + GMM_DISTANCE_SYMBOLS
    };
    static const uint8_t ORDER[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    static const uint8_t EXTRA_BITS[SYMBOLS] = {[AGAIN] = 2, 3, 7};
    int literal_count = used_symbols(literals, GMM_LITERAL_SYMBOLS, 257);
    int total = literal_count + used_symbols(distances, GMM_DISTANCE_SYMBOLS, 1), items = 0;
    uint8_t lengths[MOST], symbols[MOST], extras[MOST];
    memcpy(lengths, literals->lengths, literal_count);
    memcpy(lengths + literal_count, distances->lengths, total - literal_count);

    uint32_t counts[SYMBOLS] = {0};
    for (int i = 0, run; i < total; i += run, items++) {
        int longest = !lengths[i] ? 138 : i && lengths[i - 1] == lengths[i] ? 6 : 1;
        for (run = 1; run < longest && i + run < total && lengths[i + run] == lengths[i];)
            run++;
        run = run < 3 ? 1 : run;
        symbols[items] = run == 1     ? lengths[i]
                         : lengths[i] ? AGAIN
                         : run < 11   ? FEW_ZEROS
                                      : MANY_ZEROS;
        extras[items] = (uint8_t)(run == 1 ? 0 : run < 11 ? run - 3 : run - 11);
        counts[symbols[items]]++;
    }
    gmm_huffman code;
    gmm_huffman_build(&code, counts, SYMBOLS, 7);
    int listed = SYMBOLS;
    while (listed > 4 && !code.lengths[ORDER[listed - 1]])
        listed--;
    gmm_bits_put(writer, literal_count - 257, 5);
    gmm_bits_put(writer, total - literal_count - 1, 5);
    gmm_bits_put(writer, listed - 4, 4);
    for (int i = 0; i < listed; i++) {
        gmm_bits_put(writer, code.lengths[ORDER[i]], 3);
        gmm_bits_flush(writer);
    }
    for (int i = 0; i < items; i++) {
        gmm_huffman_put(writer, &code, symbols[i]);
        gmm_bits_put(writer, extras[i], EXTRA_BITS[symbols[i]]);
        gmm_bits_flush(writer);
    }
}
