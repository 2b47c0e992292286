// Serves events to tools and modules to games, over a local socket and TCP. It never waits for a client.
#pragma once

#include "watch/dirty_set.h"

typedef struct Server Server;

Server *server_create(Arena *arena, uv_loop_t *loop);
// Its clients stay connected.
void server_remove_socket(Server *server);
// Drops the clients. The loop then runs out.
void server_stop(Server *server);

// Both return NULL, or a message. The first does nothing while its socket is in place.
const char *server_listen(Server *server, const char *path);
// `address` is PORT, IPV4:PORT or [IPV6]:PORT. `*bound` gets the address with the port that the system chose for 0.
const char *server_listen_tcp(Server *server, const char *address, const char *token, const char **bound);

// The dirty set must last until the next is set.
void server_set_plan(Server *server, DirtySet *dirty);
void server_announce(Server *server, Bytes event);
// Clients that come from now on are told so at once.
void server_set_ready(Server *server);
// Sends the job's new module to those that want it.
void server_offer(Server *server, uint32_t job);
