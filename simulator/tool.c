// A Valgrind tool that counts instructions and data cache misses between the program's requests.
// Callgrind finds the same, but spends most of its time on a call graph.
#include "simulator/caches.h"
#include "simulator/instrument.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>
#include <pub_tool_transtab.h>
#include <pub_tool_vki.h>

static const HChar *dumps_path;
static Bool follows_data = True, is_counting;

static Bool take_option(const HChar *option) {
  return VG_STR_CLO(option, "--dumps", dumps_path) || VG_BOOL_CLO(option, "--misses", follows_data);
}

static void print_usage(void) {
  VG_(printf)("    --dumps=FILE       where the dumps go\n    --misses=no|yes    [yes]\n");
}

static void do_nothing(void) {}

static void finish(Int status) {
  (void)status;
}

// The file is opened each time, as the program may close any descriptor that it finds.
static void write_dump(int64_t tag) {
  caches.counts.tag = tag;
  const Int file = VG_(fd_open)(dumps_path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_APPEND, 0600);
  if (file < 0 || VG_(write)(file, &caches.counts, sizeof(Dump)) != sizeof(Dump)) {
    VG_(printf)("cannot write %s\n", dumps_path);
    VG_(exit)(1);
  }
  VG_(close)(file);
  caches.counts = (Dump){0};
}

static Bool handle_request(ThreadId thread, UWord *arguments, UWord *answer) {
  (void)thread;
  switch (arguments[0]) {
  case REQUEST_DUMP: write_dump((int64_t)arguments[1]); break;
  case REQUEST_START:
  case REQUEST_STOP:
    is_counting = arguments[0] == REQUEST_START;
    VG_(discard_translations_safely)(0, ~(SizeT)0, "tsbench");
    break;
  default: return False;
  }
  *answer = 0;
  return True;
}

static IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                        IRType host_word) {
  (void)closure, (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
  return is_counting ? instrument_block(block, follows_data) : block;
}

static void introduce(void) {
  VG_(details_name)("tsbench");
  VG_(details_description)("instructions and data cache misses");
  VG_(details_copyright_author)("The tsbench authors");
  VG_(details_bug_reports_to)("the tsbench authors");
  VG_(basic_tool_funcs)(do_nothing, instrument, finish);
  VG_(needs_command_line_options)(take_option, print_usage, do_nothing);
  VG_(needs_client_requests)(handle_request);
  // Chasing branches would merge conditions, and count instructions that did not run.
  VG_(clo_vex_control).guest_chase = False;
  VG_(clo_vex_control).iropt_unroll_thresh = 0;
  // The program handles no faults, so it need not know its registers at each access.
  VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdSpAtMemAccess;
  VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

VG_DETERMINE_INTERFACE_VERSION(introduce)
