"""The experiments of the GCS paper and the SPAC talk."""
