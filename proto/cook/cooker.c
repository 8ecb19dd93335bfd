/* The cooker's memory, which is freed all at once, and the files that it reads. */
#include "proto/cook/cooker.h"

#include "proto/base/file.h"
#include "proto/json/scan.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 16 * 1024,
    ALIGNMENT = 8,
    LARGEST_FILE = 512 * 1024 * 1024
};

static void *own(cooker *cook, void *memory)
{
    buffer_append(&cook->owned, &memory, sizeof memory);
    if (!memory || cook->owned.failed) {
        free(memory);
        cook->out_of_memory = true;
        return NULL;
    }
    return memory;
}

void *cook_allocate(cooker *cook, size_t size)
{
    size = size / ALIGNMENT * ALIGNMENT + ALIGNMENT;
    if (size > cook->spare_size) {
        size_t chunk_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        char *chunk = own(cook, calloc(1, chunk_size));
        if (!chunk) {
            return NULL;
        }
        cook->spare = chunk;
        cook->spare_size = chunk_size;
    }
    void *memory = cook->spare;
    cook->spare += size;
    cook->spare_size -= size;
    return memory;
}

bytes cook_keep(cooker *cook, buffer *content)
{
    char *copy = content->failed ? NULL : cook_allocate(cook, content->size + 1);
    bytes kept = {"", 0};
    if (copy && content->size > 0) {
        kept = (bytes){memcpy(copy, content->data, content->size), content->size};
    }
    cook->out_of_memory |= !copy;
    buffer_free(content);
    return kept;
}

void cooker_free(cooker *cook)
{
    cook_index_free(cook);
    void **owned = (void **)cook->owned.data;
    for (size_t i = 0; i < cook->owned.size / sizeof *owned; i++) {
        free(owned[i]);
    }
    buffer_free(&cook->owned);
    buffer_free(&cook->findings);
}

const char *cook_format(cooker *cook, const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return cook_keep(cook, &text).data;
}

const char *cook_text(cooker *cook, bytes value)
{
    if (json_type_of(value) != JSON_STRING) {
        return NULL;
    }
    char *text = cook_allocate(cook, value.size);
    return text && json_read_text(value, text, value.size) ? text : "";
}

/* Takes "." and ".." out by spelling alone, as the files need not be on a disk. */
static const char *normal_path(cooker *cook, const char *path)
{
    char *normal = cook_allocate(cook, strlen(path) + 2);
    if (!normal) {
        return "";
    }
    size_t size = *path == '/' ? 1 : 0;
    size_t fixed_size = size; /* the root, or the ".." that nothing cancels */
    normal[0] = '/';
    while (*path) {
        bytes part = {path, strcspn(path, "/")};
        path += part.size + (path[part.size] == '/');
        bool goes_up = bytes_equal(part, "..");
        if (goes_up && size > fixed_size) {
            do {
                size--;
            } while (size > fixed_size && normal[size - 1] != '/');
        } else if (part.size > 0 && !bytes_equal(part, ".")) {
            memcpy(normal + size, part.data, part.size);
            size += part.size;
            normal[size++] = '/';
            fixed_size = goes_up ? size : fixed_size;
        }
    }
    normal[size > 0 ? size - 1 : 0] = '\0';
    return normal;
}

/* Seen from within levels/, "town.json" and "../levels/town.json" must be one scene. */
static const char *identity_of(cooker *cook, const char *path)
{
    char folder[PATH_MAX];
    if (*path != '/' && getcwd(folder, sizeof folder)) {
        path = cook_format(cook, "%s/%s", folder, path);
    }
    return normal_path(cook, path);
}

rp_read_result rp_read_from_disk(void *context, const char *path, char **data, size_t *size,
                                 rp_error *error)
{
    (void)context;
    buffer content = {0};
    reason why;
    if (!file_read(path, LARGEST_FILE, &content, &why)) {
        buffer_free(&content);
        if (why.code == REASON_BUSY) {
            rp_fail_out_of_memory(error);
        } else {
            rp_fail(error, "%s", why.message);
        }
        struct stat status; /* a confined runner may call stat, but not access */
        return stat(path, &status) != 0 && errno == ENOENT ? RP_READ_MISSING : RP_READ_FAILED;
    }
    *data = content.data;
    *size = content.size;
    return RP_READ_OK;
}

rp_read_result cook_read(cooker *cook, const char *path, cook_file **file, rp_error *error)
{
    const char *identity = identity_of(cook, path);
    for (*file = cook->files; *file; *file = (*file)->next) {
        if (strcmp((*file)->identity, identity) == 0) {
            return RP_READ_OK;
        }
    }
    char *data = NULL;
    size_t size = 0;
    *error = (rp_error){0};
    rp_read_result result = cook->reader.read(cook->reader.context, path, &data, &size, error);
    if (result == RP_READ_MISSING) {
        rp_fail(error, "there is no file %s", path);
    }
    if (result != RP_READ_OK) {
        cook->out_of_memory |= error->out_of_memory;
        return result;
    }
    if ((data && !own(cook, data)) || !(*file = cook_allocate(cook, sizeof **file))) {
        rp_fail_out_of_memory(error);
        return RP_READ_FAILED;
    }
    **file = (cook_file){.next = cook->files,
                         .path = path,
                         .identity = identity,
                         .order = cook->files ? cook->files->order + 1 : 0,
                         .text = {data ? data : "", size}};
    cook->files = *file;
    return RP_READ_OK;
}

void cook_parse(cooker *cook, cook_file *file)
{
    bytes root;
    reason why;
    if (file->root.data) {
        return;
    }
    if (!json_scan(file->text, JSON_DEFAULT_DEPTH, &root, &why)) {
        const int decimal = 10;
        char *rest = why.message;
        size_t line = strtoul(rest, &rest, decimal);
        size_t column = strtoul(rest + strspn(rest, ":"), &rest, decimal);
        cook->out_of_memory |= why.code == REASON_BUSY;
        cook_report_file(cook, true, file, line, column, rest + strspn(rest, ": "));
    } else if (json_type_of(root) != JSON_OBJECT) {
        cook_report_file(cook, true, file, 1, 1, "the file must hold a JSON object");
    } else {
        file->root = root;
    }
}

const cook_file *cook_file_of(const cooker *cook, bytes value)
{
    const cook_file *file = cook->files;
    while (file->next && (uintptr_t)value.data - (uintptr_t)file->text.data >= file->text.size) {
        file = file->next;
    }
    return file;
}

cook_file *cook_follow(cooker *cook, bytes path)
{
    const char *relative = cook_text(cook, path);
    if (!relative || !*relative || *relative == '/' || strpbrk(relative, "\\:")) {
        cook_error(cook, path, "must be a path from this file's folder, written with /");
        return NULL;
    }
    const char *from = cook_file_of(cook, path)->path;
    const char *slash = strrchr(from, '/');
    int folder_size = slash ? (int)(slash + 1 - from) : 0;
    const char *joined =
        normal_path(cook, cook_format(cook, "%.*s%s", folder_size, from, relative));

    cook_file *file = NULL;
    rp_error error;
    /* A bare "-" would be standard input. */
    if (cook_read(cook, strcmp(joined, "-") == 0 ? "./-" : joined, &file, &error) != RP_READ_OK) {
        cook_error(cook, path, "%s", error.message);
        return NULL;
    }
    cook_parse(cook, file);
    return file->root.data ? file : NULL;
}
