-- The format c, drawn by SDL2's software renderer, which needs no display.

local Project = require("support.project")
local atlas = require("support.atlas")

local MAIN = [[
#include <SDL.h>
#include <SDL_image.h>
#include "assets/eval/game.h"

int main(void) {
    for (int i = 0; i < GAME_FRAME_COUNT; i++) {
        gmm_atlas_frame f = game_frames[i];
        int width = f.source_width, height = f.source_height;
        char file[256];
        SDL_snprintf(file, sizeof file, "assets/eval/%s", game_pages[f.page].image);
        SDL_Surface *screen = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
        SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(screen);
        SDL_Texture *page = IMG_LoadTexture(renderer, file);
        SDL_Rect from = {f.x, f.y, f.rotated ? f.height : f.width, f.rotated ? f.width : f.height};
        SDL_Rect to = {f.offset_x, f.offset_y + (f.rotated ? f.height : 0), from.w, from.h};
        SDL_Point corner = {0, 0};
        if (!page || SDL_SetTextureBlendMode(page, SDL_BLENDMODE_NONE) ||
            SDL_RenderCopyEx(renderer, page, &from, &to, f.rotated ? -90 : 0, &corner, SDL_FLIP_NONE))
            return fputs(SDL_GetError(), stderr), 1;
        SDL_RenderPresent(renderer);
        printf("%s%c%c", f.name, 0, f.rotated);
        fwrite(screen->pixels, 4, (size_t)width * height, stdout);
        SDL_DestroyRenderer(renderer);
        SDL_FreeSurface(screen);
    }
    return 0;
}
]]

describe("a C header", function()
  it("has SDL2 draw every frame at its source's place", function()
    local project = atlas.project()
    project.program = Project.OPTIMISED
    project:eval([[
      local set = require("sources")(require("sprites")())
      gmm.output("game", gmm.pack(set, { formats = { "c" }, max_size = 62, rotate = true }))]])
    project:write("main.c", MAIN)
    local result = project:sh("cc -Wall -Werror main.c $(pkg-config --cflags --libs SDL2_image) && ./a.out")
    assert.equal(0, result.status, result.stderr)
    local sources, drawn, turned, at = atlas.sources(project), {}, 0, 1
    while at <= #result.stdout do
      local name, rotated, first = string.unpack("zB", result.stdout, at)
      local width, height = sources[name].width, sources[name].height
      at, turned = first + 4 * width * height, turned + rotated
      drawn[name] = { width = width, height = height, bytes = atlas.visible(result.stdout:sub(first, at - 1)) }
    end
    assert.is_true(turned > 0)
    assert.same(sources, drawn)
  end)
end)
