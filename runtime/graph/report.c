/* What a run did: how many steps ran, and why each did. */
#include "graph/step.h"

#include <string.h>

/* Constants and file reads are not work that a cache could save. */
static bool is_work(const gmm_step *step) {
    const gmm_kernel *kernel = step->kernel;
    return step->reported || (kernel && kernel->keep != GMM_KEEP_NOTHING && !kernel->quiet);
}

void gmm_step_report(gmm_step *step) {
    step->reported = true;
}

bool gmm_step_ran(const gmm_step *step) {
    return step->outcome != GMM_STEP_FOUND;
}

static bool succeeded(const gmm_step *step) {
    return is_work(step) && step->done && !step->error;
}

gmm_step_counts gmm_graph_counts(gmm_graph *graph) {
    gmm_step_counts counts = {0};
    for (size_t i = 0; i < graph->steps.count; i++) {
        const gmm_step *step = graph->steps.items[i];
        if (succeeded(step))
            ++*(step->outcome == GMM_STEP_FOUND ? &counts.cached : &counts.run);
    }
    return counts;
}

/* The input to blame: one that ran, or else the first that comes from outside. */
static const gmm_step *changed_input(const gmm_step *step) {
    const gmm_step *source = NULL;
    for (size_t i = 0; i < step->input_count; i++) {
        const gmm_step *input = step->inputs[i];
        if (is_work(input) && input->outcome == GMM_STEP_RAN)
            return input;
        if (!is_work(input) && !source)
            source = input;
    }
    return source;
}

static char *reason(const gmm_step *step) {
    gmm_cache *cache = step->graph->desc.cache;
    if (step->kernel->keep == GMM_KEEP_NOTHING)
        return gmm_format("%s", (const char *)step->options);
    if (!cache)
        return gmm_format("the cache is off");
    if (step->outcome == GMM_STEP_RERAN)
        return gmm_format("its cached result was damaged or missing");
    const gmm_trace *now = &step->entry.trace, *last = gmm_cache_last_trace(cache, now->identity);
    if (!last)
        return gmm_format("not built before");
    if (last->program != now->program)
        return gmm_format("gmm changed");
    const gmm_step *input = last->inputs == now->inputs ? NULL : changed_input(step);
    if (input && input->label[0])
        return gmm_format("%s changed", input->label);
    return gmm_format(last->options == now->options ? "its inputs changed" : "its options changed");
}

void gmm_graph_explain(gmm_graph *graph, gmm_buffer *text) {
    for (size_t i = 0; i < graph->steps.count; i++) {
        const gmm_step *step = graph->steps.items[i];
        if (!succeeded(step) || step->outcome == GMM_STEP_FOUND)
            continue;
        char *why = reason(step);
        char *line = gmm_format("%s%s%s: %s\n", step->kernel->name, step->label[0] ? " " : "",
                                step->label, why);
        gmm_buffer_add(text, line, strlen(line));
        free(line);
        free(why);
    }
}
