"""Which file each photo program reads; planning and writing a change safely."""
