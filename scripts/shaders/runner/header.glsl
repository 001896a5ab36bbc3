precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler3D;
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
layout(location = 0) out vec4 gmm_output;
vec4 gmm_color = vec4(0);
bool gmm_failed = false;
void gmm_assert(bool holds) { gmm_failed = gmm_failed || !holds; }
void gmm_assert(bool holds, int code) { gmm_assert(holds); }
