#include "lua/inspect/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name, *fix;
} kinds[FINDING_KIND_COUNT] = {
    [FINDING_STALE_LINK] = {"stale-link", "set both next and prev, or use node.insert_after, "
                                          "node.insert_before and node.remove"},
    [FINDING_DOUBLE_FREE] = {"double-free", "free each node once; freeing a box or a discretionary "
                                            "frees its lists too, unless they are set to nil"},
    [FINDING_USE_AFTER_FREE] = {"use-after-free",
                                "read what you need, then take the node out of "
                                "its list, and free it last; keep copies, not nodes of the page"},
    [FINDING_LEAK] = {"leak", "free it with node.free or node.flush_list, or link it in; keep the "
                              "head that insert_before and remove return"},
    [FINDING_CYCLE] = {"cycle",
                       "end the list with nil; cut a node out before linking it elsewhere"},
    [FINDING_LINKED_TWICE] = {"linked-twice", "use a node.copy in each place, or node.remove the "
                                              "node before moving it"},
    [FINDING_BAD_RETURN] = {"bad-return",
                            "return the head on every path, as a userdata node "
                            "(node.direct.tonode), or true where the head is the same"},
    [FINDING_BAD_DISC_CONTENT] = {"bad-disc-content",
                                  "put only glyphs, kerns, boxes and rules in a discretionary; "
                                  "wrap anything else with node.hpack"},
    [FINDING_SHARED_ATTRIBUTE_WRITE] = {"shared-attribute-write",
                                        "use node.set_attribute, which copies a shared list first"},
    [FINDING_BAD_PARAGRAPH] = {"bad-paragraph", NULL},
    [FINDING_MISPLACED_NODE] = {"misplaced-node", NULL},
    [FINDING_BAD_FIELD] = {"bad-field", NULL},
    [FINDING_UNBALANCED] = {"unbalanced", NULL},
    [FINDING_NOT_IN_LUATEX] = {"not-in-luatex", "use only what Lua 5.3 has"},
    [FINDING_NODE_AS_KEY] =
        {"node-as-key",
         "use node.direct.todirect(n) as the key, or keep the value with node.setproperty"},
    [FINDING_LUA_ERROR] = {"lua-error", "correct this line"},
    [FINDING_TIMEOUT] = {"timeout", "make every path through the loop advance; if the work is "
                                    "just slow, raise --timeout"},
    [FINDING_CRASH] = {"crash", "see that each argument here is what the function takes"},
    [FINDING_FORCED_GC] = {"forced-gc", "leave collecting to Lua"},
    [FINDING_COMPILE_IN_CALLBACK] = {"compile-in-callback",
                                     "compile once, when the plugin loads, and pass arguments"},
    [FINDING_SUPERLINEAR] = {"superlinear", "do this once outside the loop, or carry its result "
                                            "along as the loop advances"},
    [FINDING_LIMIT] =
        {"unsupported",
         "this is a limit of tsbench's, and no mistake; docs/lua-api.md lists what it supports"},
    [FINDING_NOTE] = {"note", NULL},
};

const char *finding_kind_name(FindingKind kind) {
  return kinds[kind].name;
}

const char *finding_kind_fix(FindingKind kind) {
  return kinds[kind].fix;
}

Finding *findings_find(const Findings *findings, FindingKind kind, Site site) {
  for (size_t index = 0; index < findings->all.count; index++) {
    Finding *const finding = &findings->all.items[index];
    if (finding->kind == kind && finding->site == site) return finding;
  }
  return NULL;
}

Finding *findings_add(Findings *findings, FindingKind kind, Site site) {
  return findings_add_with_fix(findings, kind, site, NULL);
}

Finding *findings_add_with_fix(Findings *findings, FindingKind kind, Site site, const char *fix) {
  if (!fix) fix = kinds[kind].fix;
  for (size_t index = 0; fix && index < findings->all.count; index++) {
    Finding *const known = &findings->all.items[index];
    if (known->kind != kind || known->site != site || known->fix != fix) continue;
    known->count++;
    return NULL;
  }
  if (ARRAY_PUSH(&findings->all, (Finding){.kind = kind, .site = site, .fix = fix, .count = 1}))
    return &findings->all.items[findings->all.count - 1];
  findings->failed = true;
  return NULL;
}

void finding_describe_calls(Finding *finding, uint64_t calls) {
  buffer_format(&finding->message, "%s %" PRIu64 " time%s",
                finding->kind == FINDING_FORCED_GC ? "the collector is forced to run"
                                                   : "code is compiled",
                calls, calls == 1 ? "" : "s");
}

void finding_describe_loss(Finding *finding, LossCounts counts, const char *first) {
  const bool is_one = counts.nodes == 1;
  finding->nodes = counts.nodes;
  buffer_format(&finding->message, "%" PRIu64 " %s %s here ", counts.nodes,
                is_one ? "node" : "nodes", counts.kind == LOSS_UNLINKED ? "unlinked" : "made");
  if (counts.kind == LOSS_HOARDED) {
    buffer_append_text(&finding->message, "are kept to the end, more with each paragraph");
    return;
  }
  buffer_format(&finding->message, "%s never freed and never %s a page (", is_one ? "is" : "are",
                is_one ? "reaches" : "reach");
  if (counts.glyphs > 1)
    buffer_format(&finding->message, "%" PRIu64 " glyphs)", counts.glyphs);
  else
    buffer_format(&finding->message, "first: %s)", first);
}

void finding_relate(Finding *finding, Site site, const char *role) {
  for (size_t index = 0; site && index < RELATED_LIMIT; index++) {
    if (finding->related[index].site) continue;
    finding->related[index] = (RelatedSite){site, role};
    return;
  }
}

size_t findings_count_mistakes(const Findings *findings) {
  size_t count = 0;
  for (size_t index = 0; index < findings->all.count; index++)
    count += findings->all.items[index].kind < FINDING_LIMIT;
  return count;
}

bool findings_are_whole(const Findings *findings, Error *error) {
  bool failed = findings->failed || findings->sites.failed;
  for (size_t index = 0; index < findings->all.count; index++) {
    const Finding *const finding = &findings->all.items[index];
    failed |= finding->message.failed || finding->callback.failed || finding->filter.failed ||
              finding->words.failed || finding->package.failed;
  }
  return !failed || error_out_of_memory(error);
}

void findings_remove(Findings *findings, size_t index) {
  Finding *const finding = &findings->all.items[index];
  buffer_free(&finding->message);
  buffer_free(&finding->callback);
  buffer_free(&finding->filter);
  buffer_free(&finding->words);
  buffer_free(&finding->package);
  memmove(finding, finding + 1, (--findings->all.count - index) * sizeof *finding);
}

void findings_free(Findings *findings) {
  while (findings->all.count) findings_remove(findings, findings->all.count - 1);
  free(findings->all.items);
  sites_free(&findings->sites);
  *findings = (Findings){0};
}

static void format_site(const Findings *findings, Site site, Buffer *text) {
  const SourceLine *const line = sites_line(&findings->sites, site);
  buffer_format(text, "%s:%d", line->file, line->line);
}

static void format_moment(const Findings *findings, const Finding *finding, Buffer *text) {
  if (!finding->callback.length && !finding->package.length && !finding->reading) return;
  if (finding->callback.length)
    buffer_format(text, "\n  in %s \"%s\"", finding->callback.bytes, buffer_text(&finding->filter));
  else
    buffer_append_text(text, "\n  in no callback");
  if (finding->package.length) buffer_format(text, ", package %s", finding->package.bytes);
  if (finding->paragraph) buffer_format(text, ", paragraph %u", finding->paragraph);
  if (finding->page) buffer_format(text, ", page %u", finding->page);
  if (!finding->reading) return;
  buffer_append_text(text, ", at ");
  format_site(findings, finding->reading, text);
}

void finding_format(const Findings *findings, const Finding *finding, const char *file,
                    Buffer *text) {
  if (finding->site)
    format_site(findings, finding->site, text);
  else
    buffer_append_text(text, file);
  buffer_format(text, ": %s: %s", kinds[finding->kind].name, buffer_text(&finding->message));
  if (finding->count > 1) buffer_format(text, " (%" PRIu64 " times)", finding->count);
  format_moment(findings, finding, text);
  if (finding->words.length) buffer_format(text, "\n  near: %s", finding->words.bytes);
  for (size_t index = 0; index < RELATED_LIMIT && finding->related[index].site; index++) {
    buffer_format(text, "\n  %s: ", finding->related[index].role);
    format_site(findings, finding->related[index].site, text);
  }
  if (finding->fix) buffer_format(text, "\n  fix: %s", finding->fix);
  buffer_append_text(text, "\n");
}
