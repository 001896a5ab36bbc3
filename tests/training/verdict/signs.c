/* verdict_signs REFERENCE SIDE PART [SIDE PART]...: solves a layout, and prints a line for each
   placed part: its number, its x and y, and its signs. No weight bears on any of them. */
#include <stdio.h>

#include "core/file.h"
#include "media/decode.h"
#include "rig/solve/solver.h"

static bool read_image(const char *path, gmm_image *image, gmm_error *err) {
    gmm_buffer file = {0};
    gmm_sprite sprite = {0};
    bool read = gmm_file_read(path, &file, NULL, err) &&
                gmm_decode(&sprite, &(gmm_picture_file){file.data, file.size, NULL}, err);
    free(file.data);
    if (read)
        *image = gmm_sprite_layer(&sprite, 0);
    return read;
}

int main(int argc, char **argv) {
    static gmm_image reference, parts[GMM_SOLVE_MAX_PARTS];
    static gmm_part_request requests[GMM_SOLVE_MAX_PARTS];
    gmm_error err = {.message = "give a reference, then a side and a file for each part"};
    int count = (argc - 2) / 2;
    bool ready = count > 0 && count <= GMM_SOLVE_MAX_PARTS && read_image(argv[1], &reference, &err);
    for (int i = 0; ready && i < count; i++) {
        requests[i].side = (int)strtol(argv[2 + 2 * i], NULL, 10);
        ready = read_image(argv[3 + 2 * i], &parts[i], &err);
    }
    gmm_solver solver;
    if (!ready || !gmm_solver_arrange(&solver, &reference, parts, requests, count, NULL, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    for (int i = 0; i < count; i++) {
        const gmm_solver_part *part = &solver.parts[i];
        if (part->chosen < 0)
            continue;
        gmm_placement at = gmm_pose_placement(part, &gmm_chosen_patch(part)->pose);
        gmm_evidence evidence = gmm_evidence_of(&solver, i);
        printf("%d %.9g %.9g", i, at.x, at.y);
        for (int sign = 0; sign < GMM_SIGN_COUNT; sign++)
            printf(" %.9g", evidence.signs[sign]);
        putchar('\n');
    }
    gmm_solver_free(&solver);
}
