/* The file from which `reverify` resumes: the findings so far, and marks of how far they reach. */
#ifndef SERVER_TOOLS_REVERIFY_PROGRESS_H
#define SERVER_TOOLS_REVERIFY_PROGRESS_H

#include "server/tools/reverify/replay.h"

/* Replays every run that is left, and appends all findings, earlier ones too, to `lines`, among
 * lines that finding_read passes over. With a `path`, it goes on from that file and adds to it. */
bool progress_run(const char *path, reverification *work, buffer *lines, reason *why);

/* Takes the next whole line off the front of `rest`. */
bool progress_next_line(bytes *rest, bytes *line);

#endif
