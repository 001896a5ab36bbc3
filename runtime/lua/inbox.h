/* The process's queues of messages: one for its main loop, and one for the thread that runs the
   pipeline for the studio's page. Any thread may post. */
#pragma once

#include "net/server.h"

typedef enum { GMM_INBOX_MAIN, GMM_INBOX_VIEWER, GMM_INBOX_COUNT } gmm_inbox;

typedef struct gmm_message {
    const char *kind; /* a literal */
    char *text;
    gmm_request *request;
    struct gmm_message *next;
} gmm_message;

/* Takes the text, which may be NULL. */
void gmm_inbox_post(gmm_inbox inbox, const char *kind, char *text, gmm_request *request);
/* The oldest message, whose text the caller frees. False if none came in time. */
bool gmm_inbox_take(gmm_inbox inbox, gmm_message *message, int seconds);
