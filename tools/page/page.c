// SPDX-License-Identifier: GPL-2.0
#include "page.h"
#include "util/jsonl.h"
#include "util/text.h"

#define EMBED(symbol, directives) \
	asm(".pushsection .rodata; " #symbol ": " directives ".byte 0; .popsection")
#define ASSET(name) ".incbin \"page/" name "\"; "

EMBED(page_style, ASSET("page.css"));
EMBED(page_script, ASSET("page.js") ASSET("report.js") ASSET("flame.js"));

struct json_object *page_text(const char *text)
{
	char *safe __autofree = text_safe(text);

	return jsonl_text(safe);
}

struct json_object *page_data(const char *title, const struct list *notes)
{
	struct json_object *data = jsonl_object();
	struct json_object *array = jsonl_set(data, "notes", jsonl_array());

	jsonl_set(data, "title", page_text(title));
	for (size_t i = 0; notes && i < notes->count; i++)
		jsonl_push(array, jsonl_text(notes->items[i]));
	return data;
}

void page_print(struct json_object *data, FILE *out)
{
	const char *json = jsonl_string(data);

	fprintf(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<title>kmark</title>\n<style>\n%s</style>\n"
		"<main><noscript>This page is drawn by JavaScript.</noscript></main>\n"
		"<script type=\"application/json\" id=\"data\">", page_style);
	/* Only a '<' can end a script element or change how it is parsed. */
	for (const char *c = json; *c; c++) {
		if (*c == '<')
			fputs("\\u003c", out);
		else
			fputc(*c, out);
	}
	fprintf(out, "</script>\n<script>\n%s</script>\n</html>\n", page_script);
	json_object_put(data);
}
