"""What every step uses: the native core, threads and progress, types and extras."""
