/* A dot is a line by what lies on its four sides, which makes lines that touch only at corners. */
#include "pixel/canvas.h"

/* In pixels: how much nearer a shape must be to get a line, and how far off the other's plane. */
static const float GAP = 2.5F, OFF_PLANE = 2;
static const float CREASE = 0.6F;

static bool is_drawn(const gmm_dot *dot) {
    return dot->surface >= 0;
}

/* A line lies on the farther dot, so that what is in front keeps its shape. */
static gmm_line line_beside(const gmm_canvas *canvas, const gmm_dot *own, const gmm_dot *other) {
    const gmm_pixel_look *look = &canvas->desc->pixel;
    const gmm_surface *here = &canvas->surfaces[own->surface],
                      *there = &canvas->surfaces[other->surface];
    gmm_vec3 apart = vec3_scale(vec3_sub(there->position, here->position), canvas->scale);
    float gap = other->nearness - own->nearness, over = vec3_dot(apart, here->face),
          under = vec3_dot(apart, there->face);
    if (fabsf(gap) > GAP && GMM_MAX(fabsf(over), fabsf(under)) > OFF_PLANE)
        return gap > 0 && look->depth_lines ? GMM_INNER_LINE : GMM_NO_LINE;
    uint32_t part = canvas->model->triangles[own->triangle].part,
             other_part = canvas->model->triangles[other->triangle].part;
    if (look->part_lines && part < other_part &&
        (part & GMM_PART_MODELLED || own->ramp != other->ramp))
        return GMM_INNER_LINE;
    if (!look->crease_lines || vec3_dot(here->face, there->face) > CREASE)
        return GMM_NO_LINE;
    bool brighter = own->step != other->step ? own->step > other->step : own < other;
    return over < under ? (brighter ? GMM_LIT_LINE : GMM_NO_LINE)
                        : (brighter ? GMM_NO_LINE : GMM_INNER_LINE);
}

static gmm_line line_at(const gmm_canvas *canvas, const gmm_dot *own) {
    const gmm_bake_desc *desc = canvas->desc;
    if (own->detail || gmm_surface_emissive(&canvas->surfaces[own->surface]) >= 0.5F)
        return GMM_NO_LINE;
    gmm_line line = GMM_NO_LINE;
    for (int way = 0; way < 4; way++) {
        const gmm_dot *other = own + gmm_dot_step(canvas, way);
        gmm_line found =
            is_drawn(other) ? (other->detail ? GMM_NO_LINE : line_beside(canvas, own, other))
            : other->triangle < 0 && desc->outline > 0 && !desc->pixel.outside ? GMM_OUTLINE
                                                                               : GMM_NO_LINE;
        line = GMM_MAX(line, found);
    }
    return line;
}

static void surround(const gmm_canvas *canvas, gmm_dot *own) {
    const gmm_dot *nearest = NULL;
    for (int way = 0; way < 4; way++) {
        const gmm_dot *other = own + gmm_dot_step(canvas, way);
        if (is_drawn(other) && other->line != GMM_OUTLINE && !other->detail &&
            (!nearest || other->nearness > nearest->nearness + 1e-3F))
            nearest = other;
    }
    if (nearest)
        *own = *nearest, own->line = GMM_OUTLINE;
}

/* A dot that is alone, or in the corner of two others that touch without it. */
static bool is_spare(const gmm_canvas *canvas, const gmm_dot *own) {
    bool lines[8], alone = true;
    for (int way = 0; way < 8; way++) {
        gmm_line line = own[gmm_dot_step(canvas, way)].line;
        lines[way] = line && (line == GMM_LIT_LINE) == (own->line == GMM_LIT_LINE);
        alone &= !lines[way];
    }
    for (int way = 0; way < 4; way++)
        if (lines[way] && lines[(way + 1) % 4] && !lines[(way + 2) % 4] && !lines[(way + 3) % 4] &&
            !lines[4 + (way + 2) % 4])
            return true;
    return alone;
}

void gmm_canvas_draw_lines(const gmm_canvas *canvas) {
    gmm_dot *first = gmm_dot_at(canvas, -1, -1),
            *last = gmm_dot_at(canvas, canvas->scan.area.width, canvas->scan.area.height);
    for (gmm_dot *dot = first; dot <= last; dot++)
        dot->line = is_drawn(dot) ? line_at(canvas, dot) : GMM_NO_LINE;
    for (gmm_dot *dot = first;
         dot <= last && canvas->desc->outline > 0 && canvas->desc->pixel.outside; dot++)
        if (dot->triangle < 0)
            surround(canvas, dot);
    for (gmm_dot *dot = first; dot <= last; dot++)
        if (dot->line && dot->line != GMM_OUTLINE && is_spare(canvas, dot))
            dot->line = GMM_NO_LINE;
}
