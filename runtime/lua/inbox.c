#include "lua/inbox.h"

#include <pthread.h>

#include "platform/clock.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static gmm_message *first[GMM_INBOX_COUNT], *last[GMM_INBOX_COUNT];

void gmm_inbox_post(gmm_inbox inbox, const char *kind, char *text, gmm_request *request) {
    gmm_message *message = GMM_NEW(gmm_message, 1);
    message->kind = kind;
    message->text = text;
    message->request = request;
    pthread_mutex_lock(&lock);
    *(first[inbox] ? &last[inbox]->next : &first[inbox]) = message;
    last[inbox] = message;
    pthread_cond_broadcast(&posted);
    pthread_mutex_unlock(&lock);
}

bool gmm_inbox_take(gmm_inbox inbox, gmm_message *message, int seconds) {
    struct timespec until = gmm_wall_time();
    until.tv_sec += seconds;
    pthread_mutex_lock(&lock);
    while (!first[inbox] && pthread_cond_timedwait(&posted, &lock, &until) == 0) {
    }
    gmm_message *taken = first[inbox];
    if (taken) {
        first[inbox] = taken->next;
        *message = *taken;
    }
    pthread_mutex_unlock(&lock);
    bool any = taken;
    free(taken);
    return any;
}
