// The atlas's table of frames, patches and boxes, which ops/godot/atlas.lua describes.
uniform highp sampler2D table : filter_nearest;
uniform float height_scale; // Godot's y for a tile of gmm's z

vec4 row(int index) {
	return texelFetch(table, ivec2(index & 1023, index >> 10), 0);
}

// Compatibility keeps an instance's data as half floats, so a frame's number comes in two parts.
int frame_row(vec4 custom) {
	return 3 * (int(custom.x + 0.5) * 1024 + int(custom.y + 0.5));
}

// The patch or box that a vertex belongs to. Its x is twice that, or one more.
int part_of(vec3 corner) {
	return int(corner.x + 0.5) >> 1;
}

vec3 unit_corner(vec3 corner) {
	return vec3(float(int(corner.x + 0.5) & 1), corner.yz);
}
