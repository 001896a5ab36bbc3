/* train_keyer still|clip LOTS STEPS COOLING THREADS SPRITE.png... prints the weights, and on stderr
   how it is going. A lot is a hundred examples. Over the last COOLING steps, the rate falls to 0.
 */
#include "core/file.h"
#include "core/hash.h"
#include "image/sprite.h"
#include "media/decode.h"
#include "training.h"

enum { BATCH = 2, WARMING_STEPS = 200, STEPS_TO_REPORT = 2500, SMALLEST_BAND = 200 };

static _Thread_local uint64_t state;

void seed(uint64_t value) {
    state = gmm_hash_bytes(&value, sizeof value).low;
}

float between(float low, float high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(state >> 44) / (1 << 20);
}

/* Deeper layers start near the identity. */
static network make_network(gmm_net_shape shape) {
    network net = {shape, .depth = (int)strlen(shape.layers)};
    net.count = gmm_net_layer_of(shape, net.depth - 1, 0).end;
    net.numbers = in_blocks(net.count * sizeof(float));
    net.whole = in_blocks(net.count * sizeof(int16_t));
    net.turned = in_blocks(net.count * sizeof(int16_t));
    for (int index = 0; index < net.depth - 1; index++) {
        gmm_net_layer layer = gmm_net_layer_of(shape, index, 0);
        int rows = layer.tap_count * layer.inputs, centre = layer.tap_count / 2 * layer.inputs;
        float reach = (index ? 0.4F : 1.44F) / sqrtf((float)rows),
              *to = net.numbers + layer.weights;
        for (int row = 0; row < rows; row++)
            for (int out = 0; out < layer.outputs; out++)
                *to++ = between(-reach, reach) + (float)(index && row == centre + out);
    }
    return net;
}

static void print_network(network *net) {
    round_weights(net);
    for (int index = 0; index < net->depth; index++) {
        gmm_net_layer layer = gmm_net_layer_of(net->shape, index, 0);
        for (size_t i = layer.pooled; i < layer.biases; i++)
            net->numbers[layer.biases + (i - layer.pooled) % layer.outputs] -=
                net->numbers[i] * net->usual[(i - layer.pooled) / layer.outputs];
        for (size_t i = layer.biases; i < layer.end; i++)
            net->whole[i] = rounded(net->numbers[i] * GMM_NET_ONE);
    }
    puts("/* A network's numbers, written by tests/training/train.sh. */");
    for (size_t i = 0; i < net->count; i++)
        printf("%d,%s", net->whole[i], i % 32 == 31 || i + 1 == net->count ? "\n" : "");
}

static gmm_image load(const char *path) {
    gmm_buffer file = {0};
    gmm_sprite sprite = {0};
    gmm_error err;
    if (!gmm_file_read(path, &file, NULL, &err) ||
        !gmm_decode(&sprite, &(gmm_picture_file){file.data, file.size, NULL}, &err)) {
        fprintf(stderr, "%s: %s\n", path, err.message);
        exit(1);
    }
    free(file.data);
    return gmm_sprite_layer(&sprite, 0);
}

typedef struct {
    bool filmed;
    sprite_list sprites;
    example *examples;
    int count;
    network net;
    const example *chosen[BATCH];
    int views[BATCH];
    lesson lessons[BATCH];
} training;

static void make_lot(void *context, size_t lot) {
    const training *t = context;
    make_examples(t->examples + lot * EXAMPLES_AT_ONCE, &t->sprites, t->filmed, (int)lot);
}

static void learn_one(void *context, size_t i) {
    training *t = context;
    learn(&t->lessons[i], &t->net, t->chosen[i], t->views[i]);
}

static void take_step(training *t, float rate, gmm_pool *pool) {
    for (int i = 0; i < BATCH; i++) {
        do
            t->chosen[i] = t->examples + (int)between(0, (float)t->count);
        while (t->chosen[i]->band.count < SMALLEST_BAND);
        t->views[i] = (int)between(0, GMM_NET_VIEWS);
    }
    round_weights(&t->net);
    gmm_pool_for(pool, BATCH, learn_one, t);
    float *gradient = t->lessons[0].gradient;
    for (const lesson *l = t->lessons; l < t->lessons + BATCH; l++) {
        for (size_t i = 0; l != t->lessons && i < t->net.count; i++)
            gradient[i] += l->gradient[i];
        for (int c = 0; c < GMM_NET_WIDE; c++)
            t->net.usual[c] += 0.003F * l->mean[c];
    }
    descend(&t->net, gradient, rate);
}

static void report(training *t, int step) {
    const score *s = &t->lessons[0].score;
    fprintf(stderr,
            "step %d: soft error %.4f; of the band, %.2f%% lost and %.2f%% left; colour %.2f\n",
            step, s->soft_error / s->soft, 100 * s->lost / s->solid, 100 * s->left / s->clear,
            GMM_LIFT_UNIT * s->color_error / s->color);
    t->lessons[0].score = (score){0};
}

int main(int argc, char **argv) {
    enum { KIND = 1, LOTS, STEPS, COOLING, THREADS, SPRITES };
    static training t;
    int given[SPRITES];
    for (int i = LOTS; i < SPRITES; i++)
        if (argc <= SPRITES || (given[i] = (int)strtol(argv[i], NULL, 10)) < 1)
            return 2;
    t.filmed = strcmp(argv[KIND], "clip") == 0;
    t.sprites = (sprite_list){GMM_NEW(gmm_image, argc - SPRITES), argc - SPRITES};
    for (int i = 0; i < t.sprites.count; i++)
        t.sprites.images[i] = load(argv[SPRITES + i]);
    t.count = given[LOTS] * EXAMPLES_AT_ONCE;
    t.examples = GMM_NEW(example, t.count);
    gmm_pool *pool = gmm_pool_create(given[THREADS]);
    gmm_pool_for(pool, given[LOTS], make_lot, &t);
    seed(0);
    t.net = make_network(t.filmed ? GMM_CLIP_SHAPE : GMM_STILL_SHAPE);
    for (int step = 1; step <= given[STEPS]; step++) {
        float warmed = GMM_MIN((float)step / WARMING_STEPS, 1);
        float left = (float)(given[STEPS] - step) / (float)given[COOLING];
        take_step(&t, 0.0045F * GMM_MIN(warmed, left), pool);
        if (step % STEPS_TO_REPORT == 0)
            report(&t, step);
    }
    print_network(&t.net);
    gmm_pool_destroy(pool);
}
