#include "run/basisu.h"

#include "core/file.h"
#include "run/program.h"
#include "texture/encode.h"

#define SHEET "blocks.tga"
#define ENCODED "blocks.ktx2"

static bool write_sheet(const void *stack, size_t index, const char *path, gmm_error *err) {
    gmm_buffer sheet = {0};
    gmm_uastc_sheet(&sheet, stack);
    bool ok = gmm_file_write(path, sheet.data, sheet.size, err);
    free(sheet.data);
    return ok;
}

bool gmm_basisu_encode(gmm_block *blocks, const gmm_block_stack *stack,
                       const gmm_texture_desc *desc, const char *program, gmm_error *err) {
    static const char *const LEVELS[] = {"1", "2", "3"};
    const char *arguments[] = {
        program,        "-uastc",       "-uastc_level", LEVELS[desc->quality],
        "-linear",      "-force_alpha", "-ktx2",        "-ktx2_no_zstandard",
        "-output_file", ENCODED,        SHEET,          NULL};
    gmm_program_desc run = {"basisu",
                            arguments,
                            (const char *[]){NULL},
                            (const char *[]){SHEET, NULL},
                            (const char *[]){ENCODED, NULL},
                            .write_input = write_sheet,
                            .context = stack};
    gmm_buffer result = {0}, file = {0};
    bool ok = gmm_program_run(&result, &run, err) &&
              gmm_program_file(&file, &result, ENCODED, err) &&
              gmm_uastc_collect(blocks, stack, desc, &file, err);
    free(result.data);
    free(file.data);
    return ok;
}
