/* Each demo is played by a new dsda-doom in a new folder, which is also its HOME, so that neither
 * the user's settings nor an earlier demo can reach it. */
#include "doom.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICS_A_SECOND = 35,
    GHOST_VERSION = 2,
    TRANMAP_SIZE = 65536,
    MOST_OPEN_FOLDERS = 8,
    LINE_SIZE = 256
};

/* Names are relative to the folder, which is open as `folder`. */
static FILE *open_in(int folder, const char *name, bool to_write)
{
    int descriptor = openat(folder, name, to_write ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    return descriptor >= 0 ? fdopen(descriptor, to_write ? "w" : "r") : NULL;
}

static bool write_in(int folder, const char *name, const void *data, size_t size)
{
    FILE *file = open_in(folder, name, true);
    bool was_written = file != NULL && fwrite(data, 1, size, file) == size;
    return (file != NULL && fclose(file) == 0 && was_written) ||
           refuse("unreadable", "cannot write %s: %s", name, strerror(errno));
}

/* Given a table for translucency, the engine does not work one out, which would double its
 * start-up in a new HOME. Nothing is drawn, so a blank one will do. */
static bool write_inputs(int folder, const doom_demo *demo)
{
    static const char header[] = "PWAD\1\0\0\0\14\0\0\0"
                                 "\34\0\0\0\0\0\1\0TRANMAP";
    static char blank[sizeof header + TRANMAP_SIZE];
    memcpy(blank, header, sizeof header);
    size_t size = 0;
    uint8_t *lmp = demo_to_padded_lmp(demo, &size);
    bool were_written = write_in(folder, "demo.lmp", lmp, size) &&
                        write_in(folder, "blank.wad", blank, sizeof blank);
    free(lmp);
    return were_written;
}

static bool refuse_failure(int folder, int status)
{
    char line[LINE_SIZE] = "";
    FILE *errors = open_in(folder, "errors", false);
    for (char next[LINE_SIZE]; errors != NULL && fgets(next, sizeof next, errors) != NULL;) {
        if (next[0] != '\n') {
            snprintf(line, sizeof line, "%.*s", (int)strcspn(next, "\n"), next);
        }
    }
    if (errors != NULL) {
        fclose(errors);
    }
    return refuse("unreadable", "dsda-doom ended with %s %d: %s",
                  WIFEXITED(status) ? "status" : "signal",
                  WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), line);
}

static bool run_engine(const char *program, const doom_level *level, int folder)
{
    const char *pwad = level->pwad[0] != '\0' ? level->pwad : NULL;
    /* clang-format off */
    const char *const words[] = {
        program, "-iwad", level->iwad, "-fastdemo", "demo.lmp", "-export_ghost", "ghost",
        "-levelstat", "-nodraw", "-nosound", "-nomusic", "-no_message_box", "-noautoload",
        "-assign", "dsda_auto_key_frame_depth=0", "-file", "blank.wad", pwad, NULL};
    /* clang-format on */
    const char *const variables[] = {"HOME=.", "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy",
                                     NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addfchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors", O_WRONLY | O_CREAT, 0600);
    pid_t engine = 0;
    int error = posix_spawn(&engine, program, &actions, NULL, (char *const *)words,
                            (char *const *)variables);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        return refuse("unreadable", "cannot start %s: %s; install dsda-doom", program,
                      strerror(error));
    }
    int status = 0;
    waitpid(engine, &status, 0);
    return status == 0 || refuse_failure(folder, status);
}

/* Players keep their last state through tics that have none, from `known` tics up to `tics`. */
static void repeat_last_state(player_state *states, size_t players, size_t known, size_t tics)
{
    for (size_t index = known * players; known > 0 && index < tics * players; index++) {
        states[index] = states[index - players];
    }
}

/* A ghost file has a version and the number of players, and then for each tic each player's state
 * and the tic's number, all in this machine's byte order. It leaves out the tics between maps. */
static bool read_ghost(int folder, const doom_demo *demo, playback *played)
{
    FILE *ghost = open_in(folder, "ghost.gst", false);
    if (ghost == NULL) {
        return refuse("unreadable", "dsda-doom wrote no ghost file");
    }
    size_t players = (size_t)demo->players;
    played->states = allocate(demo->tics * players, sizeof *played->states);
    int32_t header[2] = {0};
    struct {
        player_state state;
        uint32_t tic;
    } records[MOST_PLAYERS];
    bool is_readable = fread(header, sizeof header, 1, ghost) == 1 && header[0] == GHOST_VERSION &&
                       header[1] == demo->players;
    size_t known = 0;
    while (is_readable && fread(records, sizeof *records, players, ghost) == players &&
           records[0].tic > known && records[0].tic <= demo->tics) {
        repeat_last_state(played->states, players, known, records[0].tic - 1);
        known = records[0].tic;
        for (size_t player = 0; player < players; player++) {
            played->states[(known - 1) * players + player] = records[player].state;
        }
    }
    fclose(ghost);
    repeat_last_state(played->states, players, known, demo->tics);
    if (!is_readable || (known < demo->tics && played->maps == 0)) {
        return refuse("unreadable", "dsda-doom's ghost file has %zu of %zu tics", known,
                      demo->tics);
    }
    return true;
}

static double number_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found != NULL ? strtod(found + strlen(label), NULL) : 0;
}

/* A line for each finished map: "E1M1 - 0:12.34 (0:12)  K: 1/2  I: 0/3  S: 0/1". */
static void read_statistics(int folder, playback *played)
{
    FILE *statistics = open_in(folder, "levelstat.txt", false);
    if (statistics == NULL) {
        return;
    }
    for (char line[LINE_SIZE]; fgets(line, sizeof line, statistics) != NULL; played->maps++) {
        double seconds = 60 * number_after(line, " - ") + number_after(line, ":");
        played->time_tics += (int)(seconds * TICS_A_SECOND + 0.5);
        played->kills += (int)number_after(line, "K:");
        played->items += (int)number_after(line, "I:");
        played->secrets += (int)number_after(line, "S:");
    }
    fclose(statistics);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool engine_play(const char *program, const doom_level *level, const doom_demo *demo,
                 playback *played)
{
    char path[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/runproof-doom-XXXXXX", temporary != NULL ? temporary : "/tmp");
    int folder = mkdtemp(path) != NULL ? open(path, O_RDONLY | O_DIRECTORY) : -1;
    if (folder < 0) {
        return refuse("unreadable", "cannot make %s: %s", path, strerror(errno));
    }
    bool has_played = write_inputs(folder, demo) && run_engine(program, level, folder);
    if (has_played) {
        read_statistics(folder, played);
        has_played = read_ghost(folder, demo, played);
    }
    close(folder);
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return has_played;
}
