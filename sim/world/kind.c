/* Entity kinds and their property tables: look-ups, defaults, and the check of the tables. */
#include "runproof/level_format.h"

#include <string.h>

static const uint32_t member_sizes[] = {[RP_PROPERTY_TYPE_FLOAT] = sizeof(float),
                                        [RP_PROPERTY_TYPE_INT] = sizeof(int32_t),
                                        [RP_PROPERTY_TYPE_BOOL] = sizeof(uint32_t),
                                        [RP_PROPERTY_TYPE_VEC3] = sizeof(rp_vec3),
                                        [RP_PROPERTY_TYPE_POINT] = sizeof(rp_vec3),
                                        [RP_PROPERTY_TYPE_TEXT] = sizeof(const char *),
                                        [RP_PROPERTY_TYPE_VARIETY] = sizeof(uint32_t),
                                        [RP_PROPERTY_TYPE_FLAGS] = sizeof(uint32_t),
                                        [RP_PROPERTY_TYPE_KEY] = sizeof(uint32_t),
                                        [RP_PROPERTY_TYPE_ENTITY] = sizeof(uint32_t),
                                        [RP_PROPERTY_TYPE_ROUTE] = sizeof(rp_route),
                                        [RP_PROPERTY_TYPE_LINK] = sizeof(rp_destination)};

const char *rp_property_key(const rp_property *property)
{
    return property->key ? property->key : property->member;
}

const char *rp_property_name(const rp_property *property, uint32_t index)
{
    size_t stride = property->name_stride ? property->name_stride : sizeof(const char *);
    const char *name = NULL;
    for (size_t i = 0; property->names && i <= index; i++) {
        memcpy(&name, (const char *)property->names + i * stride, sizeof name);
        if (!name) {
            break;
        }
    }
    return name;
}

uint32_t rp_property_find_name(const rp_property *property, const char *name)
{
    const char *known;
    for (uint32_t i = 0; (known = rp_property_name(property, i)); i++) {
        if (strcmp(known, name) == 0) {
            return i;
        }
    }
    return RP_NOWHERE;
}

uint32_t rp_kind_find(const rp_game *game, const char *type)
{
    for (uint32_t i = 0; game->kinds && game->kinds[i].type; i++) {
        if (strcmp(game->kinds[i].type, type) == 0) {
            return i;
        }
    }
    return RP_NOWHERE;
}

uint32_t rp_surface_find(const rp_game *game, const char *name)
{
    for (uint32_t i = 0; game->surfaces && game->surfaces[i]; i++) {
        if (strcmp(game->surfaces[i], name) == 0) {
            return i;
        }
    }
    return RP_NOWHERE;
}

uint32_t rp_key_color_add(const char *colors[RP_MAX_KEY_COLORS], const char *color)
{
    for (uint32_t i = 0; i < RP_MAX_KEY_COLORS; i++) {
        if (!colors[i]) {
            colors[i] = color;
        }
        if (strcmp(colors[i], color) == 0) {
            return UINT32_C(1) << i;
        }
    }
    return 0;
}

void rp_property_default(const rp_property *property, rp_vec3 at, void *value)
{
    const double *usual = property->fallback;
    memset(value, 0, property->size);
    switch (property->type) {
    case RP_PROPERTY_TYPE_FLOAT:
        *(float *)value = (float)usual[0] + 0.0f;
        break;
    case RP_PROPERTY_TYPE_INT:
    case RP_PROPERTY_TYPE_BOOL:
        *(int32_t *)value = (int32_t)usual[0];
        break;
    case RP_PROPERTY_TYPE_VEC3:
        *(rp_vec3 *)value = rp_vec((float)usual[0], (float)usual[1], (float)usual[2]);
        break;
    case RP_PROPERTY_TYPE_POINT:
        *(rp_vec3 *)value = at;
        break;
    case RP_PROPERTY_TYPE_TEXT:
        *(const char **)value = "";
        break;
    case RP_PROPERTY_TYPE_ENTITY:
        *(uint32_t *)value = RP_NOWHERE;
        break;
    case RP_PROPERTY_TYPE_LINK:
        *(rp_destination *)value = (rp_destination){RP_NOWHERE, RP_NOWHERE};
        break;
    default:
        break;
    }
}

static bool fits_int32(double value)
{
    return value >= INT32_MIN && value <= INT32_MAX;
}

static bool check_property(const rp_kind *kind, const rp_property *property, rp_error *error)
{
    rp_property_type type = property->type;
    if (type < RP_PROPERTY_TYPE_FLOAT || type > RP_PROPERTY_TYPE_LINK ||
        property->size != member_sizes[type]) {
        return rp_fail(error, "the member does not have the type that its macro names");
    }
    if (property->offset + property->size > kind->properties_size) {
        return rp_fail(error, "the member lies outside the kind's properties_size");
    }
    bool has_names = type == RP_PROPERTY_TYPE_VARIETY || type == RP_PROPERTY_TYPE_FLAGS;
    if (has_names && !rp_property_name(property, 0)) {
        return rp_fail(error, "it has no names to choose from");
    }
    if (type == RP_PROPERTY_TYPE_FLAGS && rp_property_name(property, RP_MAX_FLAGS)) {
        return rp_fail(error, "it has more than %d flags", RP_MAX_FLAGS);
    }
    if (type == RP_PROPERTY_TYPE_INT && !(fits_int32(property->min) && fits_int32(property->max) &&
                                          fits_int32(property->fallback[0]))) {
        return rp_fail(error, "its range does not fit an int32_t");
    }
    for (const rp_property *other = kind->properties; other < property; other++) {
        if (strcmp(rp_property_key(other), rp_property_key(property)) == 0) {
            return rp_fail(error, "it is declared twice");
        }
    }
    if (property - kind->properties >= RP_MAX_PROPERTIES) {
        return rp_fail(error, "a kind has at most %d properties", RP_MAX_PROPERTIES);
    }
    return true;
}

bool rp_kinds_check(const rp_game *game, rp_error *error)
{
    for (uint32_t i = 0; game->kinds && game->kinds[i].type; i++) {
        const rp_kind *kind = &game->kinds[i];
        if (rp_kind_find(game, kind->type) != i) {
            return rp_fail(error, "the kind \"%s\" is declared twice", kind->type);
        }
        for (const rp_property *each = kind->properties; each && each->member; each++) {
            if (!check_property(kind, each, error)) {
                return rp_fail_within(error, "the kind \"%s\", property \"%s\": ", kind->type,
                                      rp_property_key(each));
            }
        }
    }
    return true;
}
