uniform int gmm_face;  // of a cube: +x, -x, +y, -y, +z, -z
uniform int gmm_turns; // 3, which the compiler cannot know

void main() {
  gmm_start();
#if defined(GMM_IMAGE)
  vec4 gmm_result = vec4(0);
  mainImage(gmm_result, gl_FragCoord.xy);
#elif defined(GMM_MAIN)
  gmm_user_main();
  vec4 gmm_result = gmm_color;
#elif defined(GMM_CUBEMAP)
  vec2 gmm_at = gl_FragCoord.xy / iResolution.xy * 2. - 1.;
  vec3 gmm_rays[6] = vec3[](vec3(1, -gmm_at.yx), vec3(-1, -gmm_at.y, gmm_at.x), vec3(gmm_at.x, 1, gmm_at.y),
    vec3(gmm_at.x, -1, -gmm_at.y), vec3(gmm_at.x, -gmm_at.y, 1), vec3(-gmm_at, -1));
  vec4 gmm_result = vec4(0);
  mainCubemap(gmm_result, gl_FragCoord.xy, vec3(0), gmm_unit(gmm_rays[gmm_face]));
#else
  // Frame n is the nth block of samples, row by row from the bottom.
  int gmm_sample = (iFrame * int(iResolution.y) + int(gl_FragCoord.y)) * int(iResolution.x) + int(gl_FragCoord.x);
  float gmm_time = float(gmm_sample) / iSampleRate;
#if defined(GMM_SOUND)
  vec4 gmm_result = vec4(vec2(mainSound(gmm_sample, gmm_time)), 0, 1);
#else
  vec4 gmm_result = vec4(vec2(mainSound(gmm_time)), 0, 1);
#endif
#endif
  gmm_deliver(gmm_failed ? vec4(1, 0, 0, 1) : gmm_result);
#if defined(GMM_LOOPS) && defined(GMM_RUNNER)
  // Once llvmpipe has spent a pixel's 65535 turns, every loop turns just once.
  int gmm_turned = 0;
  for (int gmm_turn = 1; gmm_turn < 1 << gmm_turns; gmm_turn *= 2) gmm_turned++;
  if (gmm_turned < gmm_turns) gmm_flaw = 2. / 255.;
#endif
}
