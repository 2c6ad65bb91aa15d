#include "tests/unit/picture.h"

#include <math.h>

#include "stats/view/chart/fit.h"
#include "tests/unit/support.h"

/* Of a font's size, around the baseline. */
#define ASCENT 0.78
#define DESCENT 0.22
#define TOLERANCE 0.25 /* coordinates are rounded */

typedef struct {
    SpPicture *picture;
    SpShapeSeen *shape; /* the one that is open */
    double anchor;      /* the part of its text that is left of its x */
    double size;
    bool in_legend;
} Reader;

typedef struct {
    const char **names;
    const char **values;
} Attributes;

static const char *text_of(Attributes attributes, const char *name)
{
    for (size_t i = 0; attributes.names[i]; i++) {
        if (g_str_equal(attributes.names[i], name))
            return attributes.values[i];
    }
    return "";
}

/* The number at `index` among those in an attribute such as "rotate(-90 4 5)". */
static double number_in(Attributes attributes, const char *name, int index)
{
    const char *text = text_of(attributes, name);
    const char *bracket = strchr(text, '(');
    char *at = (char *)(bracket ? bracket + 1 : text + (text[0] == 'M'));
    double number = 0;
    for (int i = 0; i <= index; i++)
        number = g_ascii_strtod(at + (at[0] == 'L'), &at);
    return number;
}

static void set_box(SpShapeSeen *shape, double x1, double y1, double x2, double y2)
{
    ck_assert(isfinite(x1 + y1 + x2 + y2));
    shape->left = fmin(x1, x2);
    shape->right = fmax(x1, x2);
    shape->top = fmin(y1, y2);
    shape->bottom = fmax(y1, y2);
}

static void measure(Reader *reader, SpShapeSeen *shape, Attributes in)
{
    double x = number_in(in, "x", 0);
    double y = number_in(in, "y", 0);
    if (g_str_equal(shape->element, "rect")) {
        set_box(shape, x, y, x + number_in(in, "width", 0), y + number_in(in, "height", 0));
    } else if (g_str_equal(shape->element, "line")) {
        set_box(shape, number_in(in, "x1", 0), number_in(in, "y1", 0), number_in(in, "x2", 0),
                number_in(in, "y2", 0));
    } else if (g_str_equal(shape->element, "text")) {
        const char *anchor = text_of(in, "text-anchor");
        reader->anchor = g_str_equal(anchor, "end") ? 1 : g_str_equal(anchor, "middle") ? 0.5 : 0;
        reader->size = number_in(in, "font-size", 0);
        set_box(shape, x, y - ASCENT * reader->size, x, y + DESCENT * reader->size);
        shape->angle = number_in(in, "transform", 0) * G_PI / 180;
        shape->pivot_x = number_in(in, "transform", 1);
        shape->pivot_y = number_in(in, "transform", 2);
    } else if (*text_of(in, "transform")) {
        x = number_in(in, "transform", 0);
        y = number_in(in, "transform", 1);
        set_box(shape, x, y, x, y);
    } else {
        shape->path = g_strdup(text_of(in, "d"));
        int second = strchr(shape->path, 'L') && !g_str_equal(shape->role, "curve") ? 2 : 0;
        set_box(shape, number_in(in, "d", 0), number_in(in, "d", 1), number_in(in, "d", second),
                number_in(in, "d", second + 1));
    }
}

static void open_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                         const char **names, const char **values, void *data,
                         G_GNUC_UNUSED GError **error)
{
    Reader *reader = data;
    Attributes attributes = {names, values};
    const char *role = text_of(attributes, "class");
    if (g_str_equal(element, "svg")) {
        reader->picture->width = number_in(attributes, "viewBox", 2);
        reader->picture->height = number_in(attributes, "viewBox", 3);
    } else if (g_str_equal(element, "g")) {
        reader->in_legend = true;
    } else if (*role) {
        SpShapeSeen *shape = reader->shape = g_new0(SpShapeSeen, 1);
        *shape = (SpShapeSeen){g_strdup(element), g_strdup(role), g_strdup(""), g_strdup(""),
                               .in_legend = reader->in_legend};
        measure(reader, shape, attributes);
        g_ptr_array_add(reader->picture->shapes, shape);
    }
}

static void close_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                          void *data, G_GNUC_UNUSED GError **error)
{
    Reader *reader = data;
    SpShapeSeen *shape = reader->shape;
    reader->in_legend &= !g_str_equal(element, "g");
    if (g_str_equal(element, "text")) {
        double width = sp_label_width(shape->text, reader->size);
        shape->left -= reader->anchor * width;
        shape->right = shape->left + width;
    }
}

static void read_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                      G_GNUC_UNUSED GError **error)
{
    Reader *reader = data;
    const char *element = g_markup_parse_context_get_element(context);
    bool is_hover = g_str_equal(element, "title");
    if (length == 0 || (!is_hover && !g_str_equal(element, "text")))
        return;
    char **field = is_hover ? &reader->shape->hover : &reader->shape->text;
    g_free(*field);
    *field = g_strndup(text, length);
}

static void free_shape(void *data)
{
    SpShapeSeen *shape = data;
    g_free(shape->element);
    g_free(shape->role);
    g_free(shape->text);
    g_free(shape->hover);
    g_free(shape->path);
    g_free(shape);
}

SpPicture *sp_test_draw(const SpChart *chart, SpChartStyle style)
{
    static const GMarkupParser parser = {open_element, close_element, read_text, NULL, NULL};
    SpPicture *picture = g_new0(SpPicture, 1);
    picture->shapes = g_ptr_array_new_with_free_func(free_shape);
    picture->svg = sp_chart_svg(chart, &style, &picture->notes);
    Reader reader = {.picture = picture};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    g_autoptr(GError) error = NULL;
    if (g_markup_parse_context_parse(context, picture->svg->str, -1, &error))
        g_markup_parse_context_end_parse(context, &error);
    assert_no_error(error);
    return picture;
}

void sp_picture_free(SpPicture *picture)
{
    g_string_free(picture->svg, true);
    g_ptr_array_unref(picture->shapes);
    sp_notes_clear(&picture->notes);
    g_free(picture);
}

static GPtrArray *shapes_of(const SpPicture *picture, const char *role)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < picture->shapes->len; i++) {
        SpShapeSeen *shape = picture->shapes->pdata[i];
        if (g_str_equal(shape->role, role) && (!shape->in_legend || *shape->text))
            g_ptr_array_add(found, shape);
    }
    return found;
}

size_t sp_picture_count(const SpPicture *picture, const char *role)
{
    g_autoptr(GPtrArray) found = shapes_of(picture, role);
    return found->len;
}

const SpShapeSeen *sp_picture_shape(const SpPicture *picture, const char *role, size_t index)
{
    g_autoptr(GPtrArray) found = shapes_of(picture, role);
    ck_assert_msg(index < found->len, "there are only %u of '%s'", found->len, role);
    return found->pdata[index];
}

char *sp_picture_texts(const SpPicture *picture, const char *role)
{
    g_autoptr(GPtrArray) found = shapes_of(picture, role);
    GString *texts = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++)
        g_string_append_printf(texts, "%s%s", i ? "|" : "",
                               ((const SpShapeSeen *)found->pdata[i])->text);
    return g_string_free(texts, false);
}

typedef struct {
    double low;
    double high;
} Shadow;

/* What a shape covers of a line that runs at `direction`. */
static Shadow shadow_of(const SpShapeSeen *shape, double direction)
{
    Shadow shadow = {INFINITY, -INFINITY};
    double pivot = shape->pivot_x * cos(direction) + shape->pivot_y * sin(direction);
    double turn = direction - shape->angle;
    for (int corner = 0; corner < 4; corner++) {
        double x = (corner & 1 ? shape->right : shape->left) - shape->pivot_x;
        double y = (corner & 2 ? shape->bottom : shape->top) - shape->pivot_y;
        double along = pivot + x * cos(turn) + y * sin(turn);
        shadow = (Shadow){fmin(shadow.low, along), fmax(shadow.high, along)};
    }
    return shadow;
}

/* Two rectangles are apart just if their shadows are, along a side of either. */
static bool overlap(const SpShapeSeen *a, const SpShapeSeen *b)
{
    const double sides[] = {a->angle, a->angle + G_PI_2, b->angle, b->angle + G_PI_2};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        Shadow first = shadow_of(a, sides[i]);
        Shadow second = shadow_of(b, sides[i]);
        if (first.high <= second.low + TOLERANCE || second.high <= first.low + TOLERANCE)
            return false;
    }
    return true;
}

char *sp_picture_fault(const SpPicture *picture)
{
    bool is_clipped = strstr(picture->svg->str, "<clipPath") != NULL;
    for (guint i = 0; i < picture->shapes->len; i++) {
        const SpShapeSeen *shape = picture->shapes->pdata[i];
        if (is_clipped && g_str_equal(shape->role, "curve"))
            continue;
        Shadow across = shadow_of(shape, 0);
        Shadow down = shadow_of(shape, G_PI_2);
        if (across.low < -TOLERANCE || across.high > picture->width + TOLERANCE ||
            down.low < -TOLERANCE || down.high > picture->height + TOLERANCE)
            return g_strdup_printf("%s '%s' is cut off", shape->role, shape->text);
        for (guint j = 0; *shape->text && j < picture->shapes->len; j++) {
            const SpShapeSeen *other = picture->shapes->pdata[j];
            bool is_solid = *other->text ||
                            (g_str_equal(other->role, "bar") && !g_str_equal(shape->role, "part"));
            if (i != j && is_solid && overlap(shape, other))
                return g_strdup_printf("%s '%s' overlaps %s '%s'", shape->role, shape->text,
                                       other->role, other->text);
        }
    }
    return NULL;
}
