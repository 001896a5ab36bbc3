// A rectangle for each instance, in the pixels of a canvas.
uniform highp vec2 target_size;

in vec4 Target; // left, top, width and height
in vec4 Source; // left and top on its page, the page, and whether it is stored a quarter turn clockwise
in vec4 Manner; // the lowest z, the range of z, and the surface; or for a stamp the ground's height, and 1 for a walker

flat out vec4 target, source, manner;

vec4 position(mat4 unused, vec4 corner) {
    target = Target, source = Source, manner = Manner;
    return vec4((Target.xy + Target.zw * corner.xy) / target_size * 2.0 - 1.0, 0.0, 1.0);
}
