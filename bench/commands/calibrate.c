#include "bench/calibration/calibration.h"

static Status run(const Arguments *arguments, Error *error) {
  return result_of_job(arguments, calibration_measure, NULL, error);
}

const Command command_calibrate = {
    .name = "calibrate",
    .summary = "set the model's predictions beside the real engines' times",
    .usage = "TEXT",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_TEXT | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .examples = {{"calibrate book.txt --chart calibration.svg",
                  "how far can the model be trusted on this machine?"}},
    .run = run,
    .present = calibration_present,
};
