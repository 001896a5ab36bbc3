/* Asked for transparency, image models paint the grey checkerboard that stands for it. Its squares
   are seldom regular, so it is known by its two tones and not by a grid. */
#include "key/passes.h"

enum { GREY = 24, INSET = 2, LEAST_CONTRAST = 8, FEWEST_SQUARES = 6, LARGEST_SQUARE = 255 };

/* -1 if it has a colour. */
static int grey_of(gmm_pixel pixel) {
    return gmm_key_chroma(gmm_key_rgb(pixel)) > GREY ? -1 : (pixel.r + pixel.g + pixel.b) / 3;
}

static int side_length(const gmm_image *image, int side) {
    return side & 2 ? image->height : image->width;
}

static gmm_pixel on_side(const gmm_image *image, int side, int i) {
    int in = side & 1 ? side_length(image, side ^ 2) - 1 - INSET : INSET;
    return *gmm_image_at(image, side & 2 ? in : i, side & 2 ? i : in);
}

static int percentile(const int counts[256], int percent) {
    int64_t total = 0, below = 0;
    for (int i = 0; i < 256; i++)
        total += counts[i];
    int value = 0;
    while (value < 255 && (below += counts[value]) * 100 < total * percent)
        value++;
    return value;
}

int gmm_board_tone(const gmm_board *board, gmm_pixel pixel) {
    int grey = grey_of(pixel), slack = (board->light - board->dark) / 3;
    if (grey < 0 || gmm_key_chroma(gmm_key_rgb(pixel)) > (float)board->chroma ||
        grey < board->dark - 12 || grey > board->light + 12)
        return 0;
    return grey <= board->dark + slack    ? GMM_TONE_DARK
           : grey >= board->light - slack ? GMM_TONE_LIGHT
                                          : GMM_TONE_BETWEEN;
}

/* The length at which the tones take turns along a side, or 0 if they mostly do not. */
static int measure_squares(const gmm_image *image, const gmm_board *board, int side) {
    int runs[LARGEST_SQUARE + 1] = {0}, length = side_length(image, side), start = 0;
    int middle = (board->dark + board->light) / 2, slack = (board->light - board->dark) / 6;
    bool light = false;
    for (int i = 0; i < length; i++) {
        int grey = grey_of(on_side(image, side, i));
        if (light ? grey < middle - slack : grey > middle + slack)
            runs[GMM_MIN(i - start, LARGEST_SQUARE)]++, start = i, light = !light;
    }
    int size = percentile(runs, 50), squares = 0;
    for (int run = size - size / 3; run <= GMM_MIN(size + size / 3, LARGEST_SQUARE); run++)
        squares += runs[run];
    return size >= 3 && squares >= FEWEST_SQUARES - 2 && squares * size * 2 > length ? size : 0;
}

gmm_board gmm_board_find(const gmm_image *image) {
    int greys[256] = {0}, chromas[256] = {0};
    if (GMM_MIN(image->width, image->height) < 3 * FEWEST_SQUARES)
        return (gmm_board){0};
    for (int side = 0; side < 4; side++)
        for (int i = 0; i < side_length(image, side); i += 1 + side_length(image, side) / 100) {
            int grey = grey_of(on_side(image, side, i));
            greys[GMM_MAX(grey, 0)] += grey >= 0;
            chromas[(int)gmm_key_chroma(gmm_key_rgb(on_side(image, side, i)))] += grey >= 0;
        }
    gmm_board board = {.dark = percentile(greys, 25),
                       .light = percentile(greys, 75),
                       .chroma = percentile(chromas, 95) + 10};
    if (board.light - board.dark < LEAST_CONTRAST)
        return (gmm_board){0};
    int across = measure_squares(image, &board, 0), down = measure_squares(image, &board, 2);
    across = across ? across : measure_squares(image, &board, 1);
    down = down ? down : measure_squares(image, &board, 3);
    board.square = abs(across - down) * 3 < across ? GMM_MAX(across, down) : 0;
    return board;
}

/* Compression overshoots at the squares' corners. */
static bool is_speck(const gmm_keying *k, int at) {
    for (int side = 0; side < 4; side++)
        if (gmm_mark_is_kept(k, at + 3 * gmm_mark_beside(k, 0, side)))
            return false;
    gmm_vec3 off = vec3_sub(gmm_marked_color(k, at), k->screen.key);
    return vec3_length(off) < (float)(k->board.light - k->board.dark) + 60;
}

void gmm_board_mark(const gmm_keying *k) {
    for (int y = 0; y < k->src->height; y++) {
        k->spans[y] = (gmm_key_span){0, k->src->width};
        for (int x = 0; x < k->src->width; x++) {
            gmm_pixel pixel = *gmm_image_at(k->src, x, y);
            bool clear = gmm_board_tone(&k->board, pixel);
            k->marks[y * k->stride + x] = clear ? GMM_MARK_CLEAR : 0;
            *gmm_image_at(k->dst, x, y) = clear ? (gmm_pixel){0} : pixel;
        }
    }
    for (int at = 0; at < k->src->height * k->stride; at++)
        if (!k->marks[at] && is_speck(k, at))
            gmm_key_clear(k, at);
}

int gmm_board_solid_tone(const gmm_keying *k, int x, int y) {
    int at = y * k->stride + x, tone = gmm_board_tone(&k->board, *gmm_image_at(k->src, x, y));
    for (int side = 0; side < 4; side++) {
        int next = gmm_mark_beside(k, at, side);
        if (!(k->marks[next] & GMM_MARK_CLEAR) ||
            gmm_board_tone(&k->board, *gmm_marked_pixel(k, k->src, next)) != tone)
            return 0;
    }
    return tone;
}

/* Half a square each way. */
typedef struct {
    uint8_t tones, plain; /* those it has, and those of the subject that reach it */
    int area;             /* of its solid tones */
} block;

enum { BLOCK_REACH = 2, BOTH = GMM_TONE_DARK | GMM_TONE_LIGHT };

static void spread_if_plain(block *middle, int pitch) {
    int tones = 0;
    for (int y = -BLOCK_REACH; y <= BLOCK_REACH; y++)
        for (int x = -BLOCK_REACH; x <= BLOCK_REACH; x++)
            tones |= middle[y * pitch + x].tones;
    for (int y = -BLOCK_REACH; (tones & BOTH) != BOTH && y <= BLOCK_REACH; y++)
        for (int x = -BLOCK_REACH; x <= BLOCK_REACH; x++)
            middle[y * pitch + x].plain |= middle->tones;
}

bool gmm_board_restore_plain(const gmm_keying *k) {
    int width = k->src->width, height = k->src->height, size = (k->board.square + 3) / 2;
    int columns = width / size + 1, rows = height / size + 1, pitch = columns + 2 * BLOCK_REACH;
    block *memory = GMM_NEW(block, (size_t)pitch * (rows + 2 * BLOCK_REACH));
    block *blocks = memory + (size_t)BLOCK_REACH * (pitch + 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int tone = k->marks[y * k->stride + x] ? gmm_board_solid_tone(k, x, y) : 0;
            block *own = &blocks[y / size * pitch + x / size];
            own->tones |= tone, own->area += tone != 0;
        }
    bool any = false;
    for (int row = 1; row < rows - 1; row++)
        for (int column = 1; column < columns - 1; column++)
            if (blocks[row * pitch + column].area == size * size)
                spread_if_plain(&blocks[row * pitch + column], pitch);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int plain = blocks[y / size * pitch + x / size].plain;
            if (plain && plain & gmm_board_tone(&k->board, *gmm_image_at(k->src, x, y)))
                gmm_key_restore(k, y, (gmm_key_span){x, x + 1}), any = true;
        }
    free(memory);
    return any;
}
