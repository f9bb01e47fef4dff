#include "bench/cli/settings.h"

#include "base/clock.h"
#include "bench/statistics/rounds.h"

JobSettings job_settings(const Arguments *arguments) {
  const OptionValue *const shared = arguments->shared;
  const bool may_simulate = arguments->command->takes & TAKES_CACHE;
  return (JobSettings){.text = {.format = shared[OPTION_FORMAT].number,
                                .encoding = shared[OPTION_ENCODING].text,
                                .paragraphs = shared[OPTION_PARAGRAPHS].number},
                       .fonts = {.font = shared[OPTION_FONT].text,
                                 .cjk_font = shared[OPTION_CJK_FONT].text,
                                 .size = (scaled)shared[OPTION_SIZE].number},
                       .language = shared[OPTION_LANG].text,
                       .patterns = shared[OPTION_PATTERNS].text,
                       .hsize = (scaled)shared[OPTION_HSIZE].number,
                       .plugins = arguments->plugins.items,
                       .plugin_count = arguments->plugins.count,
                       .shell_escape = shared[OPTION_SHELL_ESCAPE].given,
                       .simulated_pages = may_simulate ? shared[OPTION_CACHE_PAGES].number : 0};
}

RoundPlan round_plan(const Arguments *arguments, const char *title, double default_budget_seconds) {
  const OptionValue *const budget = &arguments->shared[OPTION_BUDGET];
  return (RoundPlan){.title = title,
                     .fixed_rounds = arguments->shared[OPTION_ROUNDS].number,
                     .budget_ns =
                         (budget->given ? budget->real : default_budget_seconds) * NS_PER_SECOND};
}

static void add_word(WordList *words, SharedOption option, const char *value) {
  if (value) word_list_add(words, "--%s=%s", shared_options[option].name, value);
}

void job_add_words(const Job *job, bool with_plugins, WordList *words) {
  const JobSettings *const settings = &job->settings;
  word_list_add(words, "--hsize=%dsp", settings->hsize);
  word_list_add(words, "--size=%dsp", settings->fonts.size);
  add_word(words, OPTION_FONT, settings->fonts.font);
  add_word(words, OPTION_CJK_FONT, settings->fonts.cjk_font);
  add_word(words, OPTION_LANG, settings->language);
  add_word(words, OPTION_PATTERNS, settings->patterns);
  add_word(words, OPTION_ENCODING, settings->text.encoding);
  if (settings->text.format)
    add_word(words, OPTION_FORMAT, shared_options[OPTION_FORMAT].choices[settings->text.format]);
  if (settings->text.paragraphs)
    add_word(words, OPTION_PARAGRAPHS,
             shared_options[OPTION_PARAGRAPHS].choices[settings->text.paragraphs]);
  for (size_t index = 0; with_plugins && index < settings->plugin_count; index++)
    add_word(words, OPTION_PLUGIN, settings->plugins[index]);
  if (settings->shell_escape) word_list_add(words, "--shell-escape");
}
