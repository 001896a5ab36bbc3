// The light that leaves a surface, in the browser and in LOVE, function for function as in runtime/light/shade_simd.c.
// Each first defines contact_light, sun_reaching and lamplight, from its own textures.
uniform vec3 halfway; // between the ways to the sun and to the viewer

vec3 vary_meadow(Surface s) {
    float shift = (0.65 * noise(s.at.xy * 0.22) + 0.35 * noise(s.at.xy * 0.9) - 0.5) * moment.meadow;
    return s.albedo * (1.0 + shift * vec3(1.0, 0.6, 0.1));
}

vec3 through_fog(Surface s, vec3 color) {
    float far = 1.0 - gl_FragCoord.y / frame_size.y;
    float mist = 0.0;
#if MIST
    float wisps = noise(s.at.xy * 0.16 - vec2(moment.seconds * 0.05, 0.0));
    mist = moment.mist * saturate(1.0 - s.at.z * 0.5) * (0.2 + wisps);
#endif
    return mix(color, moment.fog_color, saturate(moment.fog * (0.2 + 0.8 * far * far) + mist));
}

vec3 shade(Surface s) {
    float open = s.occlusion * contact_light(s);
    vec3 ambient = mix(moment.ground, moment.sky, 0.5 + 0.5 * s.normal.z);
    vec3 glints = vec3(0.0), shine = ambient * 0.1 * s.specular;
    vec3 light = ambient * (0.25 + 0.75 * open) + lamplight(s, glints) * (0.35 + 0.65 * open);
#if SUN
    float facing = dot(s.normal, moment.to_sun);
    facing = saturate(facing + s.translucency * 0.3 * (1.0 - facing));
    vec3 sun = sun_reaching(s) * moment.sun;
    light += sun * (1.5 * facing / (facing + 0.5) * (0.7 + 0.3 * open));
    float glint = saturate(dot(s.normal, halfway));
    glint *= glint, glint *= glint, glint *= glint, glint *= glint, glint *= glint;
    shine += sun * (0.5 * glint * s.specular * saturate(8.0 * facing));
#if POLISH
    glints += sun * polish_glint(s.polish, s.normal, moment.to_sun);
#endif
#endif

    vec3 tone = s.albedo;
#if !INDOORS
    tone = s.ground ? vary_meadow(s) : tone;
#endif
#if POLISH
    tone *= polish_diffuse(s.polish);
    if (s.polish.present)
        shine = glints * s.polish.color + polish_surroundings(s.polish, s.normal) * (0.25 + 0.75 * open);
#endif
    vec3 color = mix(tone, vec3(1.0), moment.whiten) * light * moment.diffuse + shine * moment.specular;
    color += s.pane ? s.albedo * moment.pane + moment.pane_glow : s.albedo * (s.emissive * moment.emissive);
    return through_fog(s, color);
}
