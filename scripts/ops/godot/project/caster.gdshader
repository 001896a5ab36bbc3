// The boxes that cast a sprite's shadow. They are never seen.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, unshaded;

#include "table.gdshaderinc"

// A lamp's own post, or whoever holds it, would swallow its light.
const float FIXTURE = 0.55;

void vertex() {
	vec4 about = row(frame_row(INSTANCE_CUSTOM) + 2);
	int part = part_of(VERTEX);
	vec3 point = MODEL_MATRIX[3].xyz;
	if (part < int(about.y)) {
		vec4 plan = row(int(about.x) + 2 * part);
		vec2 span = row(int(about.x) + 2 * part + 1).xy * height_scale;
		vec2 lamp = INV_VIEW_MATRIX[3].xz - point.xz;
		bool fixture = PROJECTION_MATRIX[3][3] == 0.0 && length(max(abs(plan.xy - lamp), abs(plan.zw - lamp))) < FIXTURE;
		if (!fixture) {
			point += mix(vec3(plan.x, span.x, plan.y), vec3(plan.z, span.y, plan.w), unit_corner(VERTEX));
		}
	}
	VERTEX = (VIEW_MATRIX * vec4(point, 1.0)).xyz;
}
