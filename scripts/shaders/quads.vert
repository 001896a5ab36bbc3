// The corners of the rectangles that scripts/web/streams.js sends, each with eight numbers for the fragment shader.
uniform vec2 frame_size;

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 first;
layout(location = 2) in vec4 second;

flat out vec4 source, manner;

void main() {
    gl_Position = vec4(corner / frame_size * 2.0 - 1.0, 0.0, 1.0);
    source = first;
    manner = second;
}
