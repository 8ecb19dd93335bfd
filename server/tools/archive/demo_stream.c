/* A damaged demo must never be passed over, so a file is skipped only if its name and its content
 * agree that it is something else. */
#include "server/tools/archive/demo_stream.h"

#include "server/support/overwrite.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static size_t size_limit(const demo_stream *stream)
{
    return verifier_settings_of(stream->verifier)->limits.upload_size;
}

static bool has_report_ending(const char *path)
{
    static const char *const endings[] = {".jsonl", ".ndjson", NULL};
    return path_ends_with_any(path, endings);
}

/* `content` holds at least the head of the file. */
static bool is_plainly_no_demo(const demo_file *file)
{
    static const char *const usual[] = {".json", ".zst", ".gz", NULL};
    if (file->is_expected || path_ends_with_any(file->path.data, usual)) {
        return false;
    }
    return has_report_ending(file->path.data) || !demo_could_begin(buffer_bytes(&file->content));
}

static bool has_hidden_part(const char *name)
{
    for (size_t size; *name != '\0'; name += size + (name[size] == '/')) {
        size = strcspn(name, "/");
        if (name[0] == '.' && !bytes_equal((bytes){name, size}, ".") &&
            !bytes_equal((bytes){name, size}, "..")) {
            return true;
        }
    }
    return false;
}

/* Notes what the name alone says. */
static void classify_name(const demo_stream *stream, demo_file *file)
{
    const char *name = demo_file_name(file);
    file->in_other_shard = !demo_paths_in_shard(stream->paths, file->path.data);
    file->is_native = verifier_imports(stream->verifier, name);
    file->is_expected = file->is_native || path_has_demo_ending(name);
}

static void close_bundle(demo_stream *stream)
{
    bundle_close(stream->reader);
    stream->reader = NULL;
    close(stream->descriptor);
    buffer_free(&stream->head);
}

/* Takes over the descriptor, and the head in `content`. On failure `file` holds the finding. */
static void open_bundle(demo_stream *stream, const char *path, int descriptor, demo_file *file)
{
    stream->paths->is_archive = true;
    stream->bundle_path = path;
    stream->descriptor = descriptor;
    stream->head = file->content;
    file->content = (buffer){0};
    stream->reader = bundle_open(descriptor, buffer_bytes(&stream->head), &file->refusal);
    if (stream->reader == NULL) {
        close_bundle(stream);
    } else {
        path_list_add(&stream->bundles, bytes_of(path));
    }
}

/* Every shard reads every member, so that all of them meet a bundle's damage at the same place. */
static void read_member(demo_stream *stream, const char *name, demo_file *file)
{
    bool was_read = bundle_read(stream->reader, size_limit(stream), &file->content, &file->refusal);
    bool has_head = was_read || file->refusal.code == REASON_TOO_LARGE;
    if (file->is_expected || file->in_other_shard || !has_head) {
        return;
    }
    if (bundle_has_ending(name) || bundle_begins(buffer_bytes(&file->content))) {
        refuse(&file->refusal, REASON_UNSUPPORTED_FEATURE,
               "this is a bundle nested within a bundle; unpack the outer one");
    } else if (is_plainly_no_demo(file)) {
        file->skipped = SKIP_NOT_A_DEMO;
    }
}

static bool next_member(demo_stream *stream, demo_file *file)
{
    bundle_member member;
    file->is_loaded = true;
    buffer_append_text(&file->path, stream->bundle_path);
    if (!bundle_next(stream->reader, &member, &file->refusal)) {
        close_bundle(stream);
        file->in_other_shard = !demo_paths_in_shard(stream->paths, stream->bundle_path);
        return file->refusal.code != REASON_NONE;
    }
    buffer_printf(&file->path, "!%s", member.name);
    if (file->path.failed) {
        return true;
    }
    file->name_offset = strlen(stream->bundle_path) + 1;
    classify_name(stream, file);
    if (has_hidden_part(member.name)) {
        file->skipped = SKIP_HIDDEN;
    } else if (!member.is_file) {
        file->skipped = SKIP_LINK;
    } else {
        read_member(stream, member.name, file);
    }
    return true;
}

static void take_piped(demo_stream *stream, demo_file *file)
{
    file->content = stream->paths->piped;
    file->refusal = stream->paths->piped_refusal;
    stream->paths->piped = (buffer){0};
    if (stream->paths->piped_is_bundle) {
        open_bundle(stream, STANDARD_INPUT, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), file);
    }
}

/* Opens a file whose name does not say whether it is a demo or a bundle. It may be a pipe, so it is
 * read once. */
static void look_inside(demo_stream *stream, const char *path, demo_file *file)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        /* It may be a member's path. If not, loading it gives the cause. */
        file->is_loaded = false;
        return;
    }
    bool has_head = bundle_read_head(descriptor, path, &file->content, &file->refusal);
    if (has_head && (bundle_has_ending(path) || bundle_begins(buffer_bytes(&file->content)))) {
        open_bundle(stream, path, descriptor, file);
        return;
    }
    if (has_head && is_plainly_no_demo(file)) {
        file->skipped = SKIP_NOT_A_DEMO;
    } else if (has_head && !file->in_other_shard) {
        bundle_read_rest(descriptor, path, size_limit(stream), &file->content, &file->refusal);
    }
    close(descriptor);
}

/* Returns false if the path was a bundle, which is now open. */
static bool take_path(demo_stream *stream, const char *path, demo_file *file)
{
    buffer_append_text(&file->path, path);
    if (file->path.failed) {
        return true;
    }
    size_t bundle_size = bundle_path_size(path);
    file->name_offset = bundle_size > 0 ? bundle_size + 1 : 0;
    classify_name(stream, file);
    /* These are read later, in parallel. */
    file->is_loaded = !file->is_expected && !path_ends_with(path, ".json");
    size_t unused = 0;
    file->is_expected |= path_list_find(&stream->paths->named, path, &unused);
    if (strcmp(path, STANDARD_INPUT) == 0) {
        file->is_loaded = true;
        take_piped(stream, file);
    } else if (file->is_loaded) {
        look_inside(stream, path, file);
    }
    return stream->reader == NULL;
}

static bool next_omitted(demo_stream *stream, demo_file *file)
{
    static const skip_cause causes[WALK_OMISSION_COUNT] = {
        [WALK_HIDDEN] = SKIP_HIDDEN, [WALK_SPECIAL] = SKIP_SPECIAL, [WALK_LOOP] = SKIP_LOOP};
    for (; stream->omission < WALK_OMISSION_COUNT; stream->omission++, stream->next_omitted = 0) {
        const path_list *omitted = &stream->paths->omitted[stream->omission];
        if (stream->next_omitted < path_list_count(omitted)) {
            const char *path = path_list_at(omitted, stream->next_omitted++);
            buffer_append_text(&file->path, path);
            file->in_other_shard = !demo_paths_in_shard(stream->paths, path);
            file->skipped = causes[stream->omission];
            return true;
        }
    }
    return false;
}

bool demo_stream_next(demo_stream *stream, demo_file *file)
{
    const path_list *paths = &stream->paths->files;
    while (stream->reader != NULL || stream->next_path < path_list_count(paths)) {
        bool found = stream->reader != NULL
                         ? next_member(stream, file)
                         : take_path(stream, path_list_at(paths, stream->next_path++), file);
        if (found) {
            return true;
        }
        demo_file_free(file);
        *file = (demo_file){0};
    }
    return next_omitted(stream, file);
}

bool demo_stream_load(const demo_stream *stream, demo_file *file)
{
    if (file->path.failed || file->in_other_shard || file->skipped != SKIP_NONE) {
        return false;
    }
    if (!file->is_loaded) {
        bundle_read_path(file->path.data, size_limit(stream), &file->content, &file->refusal);
    }
    return file->refusal.code == REASON_NONE;
}

size_t demo_stream_total(const demo_stream *stream)
{
    return path_list_count(&stream->bundles) > 0 ? 0 : path_list_count(&stream->paths->files);
}

int demo_stream_threads(const demo_stream *stream)
{
    const path_list *paths = &stream->paths->files;
    bool is_one_demo = path_list_count(paths) == 1 && path_has_demo_ending(path_list_at(paths, 0));
    return is_one_demo ? 1 : verifier_settings_of(stream->verifier)->jobs;
}

void demo_stream_free(demo_stream *stream)
{
    if (stream->reader != NULL) {
        close_bundle(stream);
    }
    path_list_free(&stream->bundles);
}

const char *demo_file_name(const demo_file *file)
{
    return file->path.data + file->name_offset;
}

void demo_file_free(demo_file *file)
{
    buffer_free(&file->path);
    buffer_free(&file->content);
}
