/* The files that the binary carries: the description of the API, and the browser page. Each file
 * embedded under a folder called "web" is served from "/".
 * A path is only ever compared with the embedded names; no file is opened. */
#include "server/api/routes.h"

#include "server/support/embedded.h"

#include <string.h>

static const char policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; worker-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

static const struct {
    const char *ending;
    const char *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".wasm", "application/wasm"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static const embedded_file *find_file(const char *path)
{
    static const char folder[] = "web/";

    if (path[0] != '/') {
        return NULL;
    }
    const char *name = path[1] == '\0' ? "index.html" : path + 1;
    for (const embedded_file *file = embedded_files; file->path != NULL; file++) {
        const char *inside = strstr(file->path, folder);
        if (inside != NULL && (inside == file->path || inside[-1] == '/') &&
            strcmp(inside + strlen(folder), name) == 0) {
            return file;
        }
    }
    return NULL;
}

static const char *content_type_of(const char *path)
{
    const char *ending = strrchr(path, '.');

    for (size_t index = 0; index < sizeof content_types / sizeof content_types[0]; index++) {
        if (ending != NULL && strcmp(ending, content_types[index].ending) == 0) {
            return content_types[index].type;
        }
    }
    return "application/octet-stream";
}

void handle_get_page(exchange *call)
{
    http_request *request = exchange_keep(call);
    const embedded_file *file = find_file(http_path(request));

    if (file == NULL) {
        http_answer_problem(request, REASON_NOT_FOUND,
                            "this build has no page (make play builds it); the API is described "
                            "at /openapi.yaml");
        return;
    }
    http_add_header(request, "Content-Security-Policy", policy);
    http_add_header(request, "Referrer-Policy", "no-referrer");
    http_answer_constant(request, content_type_of(file->path),
                         (bytes){file->begin, (size_t)(file->end - file->begin)});
}

bool page_has_file(const char *path)
{
    return strcmp(path, "/") == 0 || find_file(path) != NULL;
}

void handle_get_openapi(exchange *call)
{
    bytes description = {0};

    embedded_find("proto/openapi.yaml", &description);
    http_answer_constant(exchange_keep(call), "application/yaml", description);
}
