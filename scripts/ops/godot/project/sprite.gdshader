// Gives Godot each pixel's place, normal and material, and leaves the lighting to it.
// Compatibility looks shadows up by vertex, so a sprite is drawn as patches that follow its surface.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, diffuse_lambert;

#include "table.gdshaderinc"

uniform sampler2D albedo_page : filter_nearest;
uniform sampler2D normal_page : filter_nearest;
uniform sampler2D height_page : filter_nearest;
uniform sampler2D material_page : filter_nearest;
uniform sampler2D mask_page : filter_nearest, hint_default_transparent;
uniform sampler2D orm_page : filter_nearest, hint_default_transparent;
uniform sampler2D ramp_page : filter_nearest, hint_default_transparent;
uniform sampler2D styles : filter_nearest;
uniform vec4 axes; // the camera's right and down
uniform float rise;
uniform vec3 pane_glow = vec3(0.0);

varying vec2 texel;
varying flat vec4 bounds; // the patch's first and last texels
varying flat vec4 placing; // from a texel to a pixel of the world, the lowest height, and the heights' range
varying flat vec3 wearing; // the style's row, the height of the origin, and the bias

vec3 point_at(vec2 pixel, float z) {
	vec2 level = vec2(pixel.x, pixel.y + rise * z) / (axes.x * axes.w - axes.y * axes.z);
	return vec3(level.x * axes.w - level.y * axes.y, z * height_scale, level.y * axes.x - level.x * axes.z);
}

vec3 world_normal(vec3 normal) {
	return vec3(normal.x, normal.z / height_scale, normal.y);
}

// Takes a surface out of the boxes that cast its own shadow. The ground, which has no bias, has none.
vec3 lift(vec3 normal, float z, float translucency, float bias) {
	return normal * vec3(1.0, clamp(z * 4.0 - 0.4, bias > 0.0 ? 0.6 : 0.0, 1.0), 1.0) * (0.12 + 0.15 * translucency);
}

// Compatibility takes colours as they are stored, and the other renderers as light.
vec3 as_taken(vec3 color, bool stored) {
	return stored ? color : mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

// A layer's texel, or a clear one if the atlas lacks the layer.
vec4 optional(sampler2D page, ivec2 at) {
	return texelFetch(page, min(at, textureSize(page, 0) - 1), 0);
}

void vertex() {
	int frame = frame_row(INSTANCE_CUSTOM);
	vec4 place = row(frame);
	vec4 about = row(frame + 1);
	int part = part_of(VERTEX);
	if (part < int(about.w)) {
		int first = int(about.z) + 3 * part;
		vec4 rect = row(first);
		vec4 plane = row(first + 1);
		vec4 mean = row(first + 2);
		vec3 origin = MODEL_MATRIX[3].xyz;
		float base = origin.y / height_scale;
		vec2 pivot = vec2(dot(axes.xy, origin.xz), dot(axes.zw, origin.xz) - rise * base);
		vec2 corner = unit_corner(VERTEX).xy;
		float z = plane.x + dot(plane.yz, (corner - 0.5) * rect.zw);

		texel = place.xy + rect.xy + corner * rect.zw;
		bounds = place.xyxy + vec4(rect.xy, rect.xy + rect.zw - 1.0);
		placing = vec4(floor(pivot + 0.501) + place.zw - place.xy, base + INSTANCE_CUSTOM.w + about.x, about.y - about.x);
		wearing = vec3(INSTANCE_CUSTOM.z, base, INSTANCE_CUSTOM.w);
		vec3 point = point_at(texel + placing.xy, base + z);
		VERTEX = (VIEW_MATRIX * vec4(point + lift(world_normal(mean.xyz), z, mean.w, INSTANCE_CUSTOM.w), 1.0)).xyz;
		NORMAL = mat3(VIEW_MATRIX) * normalize(world_normal(mean.xyz) + 0.001);
		POSITION = PROJECTION_MATRIX * (VIEW_MATRIX * vec4(point, 1.0));
	} else {
		POSITION = vec4(2.0, 2.0, 2.0, 1.0);
	}
}

void fragment() {
	ivec2 at = ivec2(clamp(floor(texel), bounds.xy, bounds.zw));
	vec4 height = texelFetch(height_page, at, 0);
	vec4 color = texelFetch(albedo_page, at, 0);
	if (height.a < 0.5 || color.a == 0.0) {
		discard;
	}
	float z = placing.z + placing.w * dot(round(height.rg * 255.0), vec2(256.0, 1.0)) / 65535.0;
	vec3 point = (VIEW_MATRIX * vec4(point_at(vec2(at) + 0.5 + placing.xy, z), 1.0)).xyz;
	vec4 clip = PROJECTION_MATRIX * vec4(point, 1.0);
	DEPTH = OUTPUT_IS_SRGB ? 0.5 + 0.5 * clip.z / clip.w : clip.z / clip.w;

	vec3 normal = normalize(world_normal(texelFetch(normal_page, at, 0).xyz - 0.5));
	NORMAL = mat3(VIEW_MATRIX) * normal;
	LIGHT_VERTEX = point + mat3(VIEW_MATRIX) * lift(normal, z - wearing.y, height.b, wearing.z);

	// A style is three team colours, whether glass is a window, and then 16 steps for each swap.
	int style = int(wearing.x + 0.5);
	vec4 ramp = optional(ramp_page, at);
	ivec2 swap = ivec2(round(ramp.rg * 255.0));
	if (ramp.a > 0.0 && swap.x < 16 && swap.y > 0 && swap.y < 16) {
		vec4 swapped = texelFetch(styles, ivec2(16 * swap.y + swap.x, style), 0);
		color.rgb = mix(color.rgb, swapped.rgb, swapped.a);
	}
	vec4 mask = optional(mask_page, at);
	for (int team = 0; team < 3 && mask.a > 0.0; team++) {
		color.rgb *= mix(vec3(1.0), texelFetch(styles, ivec2(team, style), 0).rgb, mask[team]);
	}

	vec3 material = texelFetch(material_page, at, 0).rgb;
	vec4 orm = optional(orm_page, at);
	ALBEDO = as_taken(color.rgb, OUTPUT_IS_SRGB);
	AO = (0.25 + 0.75 * (orm.a > 0.0 ? orm.r : material.r)) * (0.7 + 0.3 * normal.y);
	AO_LIGHT_AFFECT = 0.2;
	ROUGHNESS = orm.a > 0.0 ? max(orm.g, 0.2) : 1.0 - 0.6 * material.g;
	// There may be nothing to mirror, so metal keeps some of its colour.
	METALLIC = orm.a > 0.0 ? orm.b * (0.85 - 0.5 * orm.g) : 0.0;
	SPECULAR = orm.a > 0.0 ? 0.5 : 0.5 * material.g;
	BACKLIGHT = vec3(0.25 * height.b);
	bool pane = material.g > 0.7 && texelFetch(styles, ivec2(3, style), 0).a > 0.0;
	EMISSION = as_taken(pane ? pane_glow : color.rgb * sqrt(material.b), OUTPUT_IS_SRGB);
}
