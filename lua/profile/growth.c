// Finds the lines whose cost grows faster than the text: with a paragraph's length, by profiling
// the same characters as short and as long paragraphs; and with the document's, from its quarters.
#include "base/utf8.h"
#include "lua/profile/profiler.h"

#include <math.h>

enum {
  SHORT_CHARACTERS = 250,
  LONG_CHARACTERS = 4000,
  FEWEST_CHARACTERS = 4 * LONG_CHARACTERS,
  MOST_CHARACTERS = 100 * LONG_CHARACTERS,
  WANTED_NS = 60000000, // in filters, on the short paragraphs
  LONGEST_RUN_NS = 250000000,
  LIMIT_NS = 1000000000,
  SUSPECT_GROWTH = 4,   // cache misses alone can double a cost
  SAMPLE_SLACK = 3,     // so that chance cannot make a ratio
  SMALLEST_PERCENT = 5, // of all samples
  FEWEST_PARAGRAPHS = 40,
};

// Runs the text's paragraphs together, over and over, and cuts them every `length` characters.
static bool recut(const Text *source, size_t total, size_t length, Text *text, Error *error) {
  Buffer bytes = {0};
  for (size_t index = 0, count = 0; count < total; index = (index + 1) % source->paragraph_count) {
    const Paragraph *const paragraph = &source->paragraphs[index];
    for (const char *at = paragraph->bytes;
         at < paragraph->bytes + paragraph->length && count < total;) {
      buffer_append_character(&bytes, utf8_next(&at));
      if (++count % length == 0) buffer_append_text(&bytes, "\n");
    }
    buffer_append_text(&bytes, " ");
  }
  const TextOptions options = {.format = FORMAT_PLAIN, .paragraphs = PARAGRAPHS_LINES};
  const bool made = bytes.failed ? error_out_of_memory(error)
                                 : text_from_bytes(text, source->name, bytes.bytes, bytes.length,
                                                   &options, error);
  buffer_free(&bytes);
  return made;
}

static bool profile_recut(const PluginJob *job, const Sites *files, size_t total, size_t length,
                          uint64_t limit_ns, Profile *profile, Error *error) {
  Text text = {0};
  PluginJob other = *job;
  other.text = &text;
  const bool done = recut(job->text, total, length, &text, error) &&
                    profile_round(&other, files, limit_ns, profile, error);
  text_free(&text);
  return done;
}

// Sites are numbered as they are met, so each profile has its own numbers.
static uint64_t samples_at(Profile *profile, const SourceLine *line) {
  const Site site = sites_add(&profile->findings.sites, line->file, line->line);
  return site < profile->lines.count ? profile->lines.items[site].samples : 0;
}

static Finding *report_line(Profile *profile, const SourceLine *line) {
  const Site site = sites_add(&profile->findings.sites, line->file, line->line);
  if (findings_find(&profile->findings, FINDING_SUPERLINEAR, site)) return NULL;
  const uint64_t samples = samples_at(profile, line);
  Finding *const finding = findings_add(&profile->findings, FINDING_SUPERLINEAR, site);
  if (finding) finding->cost_ns = samples ? profile_ns(profile, samples) : NAN;
  return finding;
}

static bool has_grown(const Profile *profile, uint64_t before, uint64_t after) {
  return after >= SUSPECT_GROWTH * (before + SAMPLE_SLACK) &&
         after * 100 >= profile->samples * SMALLEST_PERCENT;
}

static void compare_lengths(Profile *profile, Profile *in_short, const Profile *in_long) {
  for (Site site = 1; site < in_long->lines.count; site++) {
    const SourceLine *const line = sites_line(&in_long->findings.sites, site);
    const uint64_t before = samples_at(in_short, line), after = in_long->lines.items[site].samples;
    Finding *const finding = has_grown(in_long, before, after) ? report_line(profile, line) : NULL;
    if (finding)
      buffer_format(&finding->message,
                    "a character costs %.0f times as much here in paragraphs %d times as long",
                    (double)after / (double)(before ? before : 1),
                    LONG_CHARACTERS / SHORT_CHARACTERS);
  }
}

static void compare_quarters(Profile *profile) {
  for (Site site = 1; site < profile->lines.count; site++) {
    const uint64_t *const samples = profile->lines.items[site].by_quarter;
    const uint64_t first = samples[0], last = samples[TEXT_QUARTERS - 1];
    // A steady rise puts the middle quarters at about a third and two thirds of the way.
    const bool rises =
        samples[1] > first + last / 8 && samples[2] > samples[1] && last > samples[2];
    const SourceLine line = *sites_line(&profile->findings.sites, site);
    Finding *const finding =
        rises && has_grown(profile, first, last) ? report_line(profile, &line) : NULL;
    if (finding)
      buffer_format(&finding->message,
                    "the last quarter of the text costs %.0f times as much here as the first",
                    (double)last / (double)(first ? first : 1));
  }
}

bool growth_report(const PluginJob *job, Profile *profile, Error *error) {
  const Text *const text = job->text;
  if (!text->paragraph_count || !profile->filter_ns) return true;
  if (text->paragraph_count >= FEWEST_PARAGRAPHS && !profile->sets_boxes) compare_quarters(profile);

  // A cheap plugin would get a long text, on which its dependencies may be slow.
  const double texts = profile->rounds * fmin(WANTED_NS / (double)profile->filter_ns,
                                              LONGEST_RUN_NS / (double)profile->run_ns);
  const size_t total =
      (size_t)fmin(fmax(texts * (double)text->length, FEWEST_CHARACTERS), MOST_CHARACTERS);
  Profile in_short = {.sets_boxes = profile->sets_boxes}, in_long = in_short;
  // A long run that is cut short understates the growth; a short one would overstate it.
  const bool done =
      profile_recut(job, &profile->files, total, SHORT_CHARACTERS, 0, &in_short, error) &&
      profile_recut(job, &profile->files, total, LONG_CHARACTERS,
                    LIMIT_NS + 2 * SUSPECT_GROWTH * in_short.run_ns, &in_long, error);
  if (done) compare_lengths(profile, &in_short, &in_long);
  profile_free(&in_short);
  profile_free(&in_long);
  if (done) return true;

  // The plugin may well depend on the text's own paragraphs.
  Finding *const note = findings_add(&profile->findings, FINDING_NOTE, NO_SITE);
  if (note)
    buffer_format(&note->message, "growth with paragraph length was not measured: %s",
                  error->message);
  return true;
}
