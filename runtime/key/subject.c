/* The subject's own colour is what lies just beyond a mixture. But that may be an outline that
   crosses it, or a thicker part of it. So cells hand their colours on, and each keeps the one that
   best explains its mixture: in line with it from the screen, and far along that line. */
#include "key/soft.h"

typedef struct {
    gmm_vec3 mixture, screen;
    float pixels, samples;
    float cost, toll; /* the toll grows with the way that its colour has come */
    bool queued;
} cell_survey;

static void add_sample(const gmm_softening *s, cell_survey *cells, int cell, gmm_vec3 color) {
    s->subject.colors[cell] = vec3_add(s->subject.colors[cell], color);
    cells[cell].samples++;
}

static void sample(const gmm_softening *s, cell_survey *cells) {
    const gmm_keying *k = s->k;
    bool any = false;
    for (size_t i = 0; i < s->mixed.count; i++) {
        int at = s->mixed.items[i], cell = gmm_soft_cell(s, at);
        if (!cells[cell].pixels++)
            cells[cell].screen = gmm_marked_screen(k, at);
        cells[cell].mixture = vec3_add(cells[cell].mixture, gmm_marked_color(k, at));
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, at, side);
            if (!s->state[next] && gmm_soft_is_deep(k, next) && gmm_marked_spill(k, next) <= 0)
                add_sample(s, cells, cell, gmm_marked_color(k, next)), any = true;
        }
    }
    for (size_t i = 0; !any && i < s->mixed.count; i++) { /* smoke has nothing solid */
        int at = s->mixed.items[i];
        gmm_vec3 color = gmm_marked_color(k, at), screen = gmm_marked_screen(k, at);
        float alpha =
            GMM_MIN(1 - gmm_screen_spill(&k->screen, color) / gmm_soft_full_spill(k, screen), 1);
        if (alpha > 0.25F)
            add_sample(s, cells, gmm_soft_cell(s, at), gmm_key_pure(color, screen, alpha));
    }
}

static float cost_of(const cell_survey *cell, gmm_vec3 own) {
    gmm_vec3 lift = vec3_sub(vec3_scale(cell->mixture, 1 / cell->pixels), cell->screen);
    gmm_vec3 whole = vec3_sub(own, cell->screen);
    float misfit = vec3_dot(lift, whole) > 0 ? gmm_key_off_shade(lift, whole) : vec3_length(lift);
    return (misfit + 4 + 0.1F * vec3_length(lift)) / (vec3_length(whole) + 1);
}

static void hand_on(const gmm_color_grid *grid, cell_survey *cells, gmm_mark_list *queue) {
    for (size_t i = 0; i < queue->count; i++) {
        int from = queue->items[i];
        cells[from].queued = false;
        for (int side = 0; side < 4; side++) {
            int to = gmm_grid_beside(grid, from, side);
            if (to < 0 || !cells[to].pixels)
                continue;
            float toll = cells[from].toll + 0.005F;
            float cost = cost_of(cells + to, grid->colors[from]) * toll;
            if (cells[to].toll && cost > 0.95F * cells[to].cost)
                continue;
            grid->colors[to] = grid->colors[from], cells[to].cost = cost, cells[to].toll = toll;
            if (!cells[to].queued)
                GMM_PUSH(*queue, to);
            cells[to].queued = true;
        }
    }
}

void gmm_soft_find_subject(const gmm_softening *s) {
    const gmm_color_grid *grid = &s->subject;
    int count = gmm_grid_count(grid);
    cell_survey *cells = GMM_NEW(cell_survey, count);
    bool *known = GMM_NEW(bool, count);
    gmm_mark_list queue = {0};
    sample(s, cells);
    for (int i = 0; i < count; i++)
        if (cells[i].samples) {
            grid->colors[i] = vec3_scale(grid->colors[i], 1 / cells[i].samples);
            cells[i].cost = cost_of(cells + i, grid->colors[i]);
            cells[i].toll = 1, cells[i].queued = true;
            GMM_PUSH(queue, i);
        }
    hand_on(grid, cells, &queue);
    for (int i = 0; i < count; i++)
        known[i] = cells[i].toll > 0;
    gmm_grid_fill(grid, known);
    free(queue.items);
    free(cells);
    free(known);
}
