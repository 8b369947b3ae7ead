"""Files on disk: scanning, decoding, metadata, grouping into batches."""
