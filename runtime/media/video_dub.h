/* Gives a film the sound of a clip or of a WAV. */
#pragma once

#include "media/video.h"

/* All in seconds. */
typedef struct {
    double start, seconds; /* the part of the sound that is used */
    double period;         /* it is stretched to this, at the same pitch, and repeats */
    double offset, length; /* the part of that which the film covers */
} gmm_dub_desc;

/* film is an MP4 with its index first. Its pictures are copied as they are. */
bool gmm_video_dub(gmm_buffer *out, const gmm_buffer *film, const gmm_video_input *sound,
                   const gmm_dub_desc *desc, gmm_error *err);
