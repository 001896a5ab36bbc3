/* Written by tests/training/verdict/fit.py, from 2914 placements. */
static const float WEIGHTS[GMM_SIGN_COUNT] = {
    [GMM_SIGN_BELONGS] = -22.2F,
    [GMM_SIGN_MATCH] = 7.6F,
    [GMM_SIGN_PRIOR] = 9.8F,
    [GMM_SIGN_DETAIL] = 1.8F,
    [GMM_SIGN_REDRAWN] = 0.6F,
    [GMM_SIGN_LIKENESS] = 7.0F,
    [GMM_SIGN_EXPLAINED] = 6.1F,
    [GMM_SIGN_ONE_PLACE] = -7.9F,
    [GMM_SIGN_LEAD] = 5.4F,
    [GMM_SIGN_GRIP] = 12.3F,
    [GMM_SIGN_VISIBLE] = 6.1F,
    [GMM_SIGN_GAIN] = 13.0F,
    [GMM_SIGN_NO_MIX_UP] = -0.2F,
    [GMM_SIGN_EXACT_MARGIN] = 21.2F,
    [GMM_SIGN_REDRAWN_MARGIN] = 4.8F,
};
/* A part whose own signs give it less chance of belonging is taken out. */
static const float LEAST_CHANCE = 0.08F;
