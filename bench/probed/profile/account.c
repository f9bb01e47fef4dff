#include "bench/probed/profile/account.h"

#include "bench/report/memory.h"

#include <stdlib.h>

void *account_begin(void *context, Trace *trace) {
  (void)context;
  Account *const account = result_allocate(1, sizeof *account);
  account->trace = trace;
  native_init(&account->native, trace);
  return account;
}

// luaotfload's requests end in a list of features, which is the same for most.
static void take_font(Account *account, const FontRecord *font) {
  Trace *const trace = account->trace;
  const char *const request = trace_text(trace, trace_name(trace, font->name));
  const char *const features =
      strchr(request, '=') || strchr(request, '+') ? strrchr(request, ':') : NULL;
  const int length = (int)(features ? (size_t)(features - request) : strlen(request));
  const Subject subject = {.name = names_format(&trace->names, "%.*s", length, request)};
  TallyEntry *const entry = tally_entry(&account->fonts, subject, 0);
  entry->self_ns += font->ns;
  entry->count++;
}

void account_take(void *run, RecordKind kind, const void *body, size_t bytes) {
  (void)bytes;
  Account *const account = run;
  switch (kind) {
  case RECORD_OBJECT:
  case RECORD_API:
  case RECORD_COLLECTOR: native_take_code(&account->native, account->trace, kind, body); break;
  case RECORD_FONT: take_font(account, body); break;
  case RECORD_COLLECTING: account_note_call(account, FINDING_FORCED_GC, 0); break;
  case RECORD_COMPILING:
    account_note_call(account, FINDING_COMPILE_IN_CALLBACK, ((const CallRecord *)body)->code_hash);
    break;
  case RECORD_SAMPLE:
    native_take_sample(&account->native, account->trace, body);
    flames_add(&account->flames, account->trace, &account->native);
    account_bill_sample(account);
    break;
  default: break;
  }
}

json_t *account_end(void *run) {
  Account *const account = run;
  json_t *const document = account_json(account);
  Tally *const tallies[] = {&account->phases, &account->filters, &account->functions,
                            &account->lines,  &account->macros,  &account->api,
                            &account->fonts,  &account->causes,  &account->places};
  for (size_t index = 0; index < COUNT_OF(tallies); index++) tally_free(tallies[index]);
  native_free(&account->native);
  flames_free(&account->flames);
  free(account->packages.items);
  free(account->charges.items);
  free(account->wasteful_calls.items);
  map_free(&account->compiled);
  map_free(&account->calls_by_line);
  free(account);
  return document;
}
