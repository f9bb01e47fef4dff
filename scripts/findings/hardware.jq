.[0] | "Measured on \(.date[:10]): \(.machine.cpu), \(.machine.cores) virtual cores, "
  + "\(.machine.l1d_bytes / 1024) KiB of L1 data cache and \(.machine.l2_bytes / 1024) KiB of L2;",
  "GCC \(.versions.compiler)."
