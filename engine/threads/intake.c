#include "engine/threads/intake.h"

void intake_add(Intake *intake, Parcel *parcel) {
  *(intake->oldest ? &intake->newest->next_in_text : &intake->oldest) = parcel;
  intake->newest = parcel;
  if (!intake->placing) intake->placing = parcel;
}

void intake_report(Intake *intake, const Parcel *parcel, size_t paragraph, size_t first_line) {
  if (intake->marks.take_over)
    intake->marks.take_over(intake->marks.context, &parcel->costs.items[paragraph]);
  const Output *const output = &intake->output;
  if (output->census) counters_add(&intake->counters, &parcel->counters.items[paragraph]);
  if (!output->line) return;
  const SpeltLine *const lines = parcel->spelt.items + first_line;
  for (int32_t index = 0; index < parcel->paragraphs.items[paragraph].line_count; index++)
    output->line(output->context, buffer_text(&parcel->spelling) + lines[index].start,
                 lines[index].length, lines[index].width);
  if (output->paragraph_end) output->paragraph_end(output->context);
}

bool intake_place_line(Intake *intake, scaled_sum baseline, Page *page) {
  const Parcel *const parcel = intake->placing;
  const size_t line = intake->lines_placed++;
  if (intake->lines_placed == parcel->line_count) {
    intake->placing = parcel->next_in_text;
    intake->lines_placed = 0;
  }
  return parcel_place_line(parcel, line, baseline, page);
}

void intake_retire(Intake *intake, uint32_t lines) {
  intake->lines_retired += lines;
  while (intake->oldest && intake->oldest->line_count <= intake->lines_retired) {
    intake->lines_retired -= intake->oldest->line_count;
    intake->oldest = intake->oldest->next_in_text;
    intake->parcels_retired++;
  }
}
